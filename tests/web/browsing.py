"""What the browser tests share."""

CHAIN = "Mañana cortan la luz en todo Torrelumbre durante tres días por una avería en la central"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def rate(page, rating, note):
    form = page.locator("#rating")
    form.get_by_label(rating, exact=True).check()
    form.get_by_label("Note").fill(note)
    form.get_by_label("Link").fill("https://faro.example/verifica")
    form.get_by_label("Your outlet").fill("El Faro")
    press(form, "Save the rating")
