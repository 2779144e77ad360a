"""Screenshots of invented messages, drawn in Chromium, each with the words that should be read."""

import io
import random
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

WHO = (
    *("El Ayuntamiento de Valdemora", "La doctora Inés Quiñones", "Un guardia civil jubilado"),
    *("La Diputación", "El ministro Beltrán", "Mi cuñado, que es médico,", "La compañía eléctrica"),
)
WHAT = (
    *("multará con 1.500 € a quien tienda en el balcón", "avisa de que mañana cortarán el agua"),
    *("confirmó que el limón cura la gripe en 48 horas", "subirá un 35% el precio del azúcar"),
    *("ocultó que las cigüeñas transmiten el virus", "regalará móviles a los mayores de 65 años"),
    *("cerrará los colegios el miércoles a las 10:30", "pide no contestar al número 900 123 456"),
)
THEN = ("¡Pásalo ya!", "¿Alguien sabe si es cierto?", "No saldrá en televisión.", "Qué vergüenza.")
FONTS = ("Liberation Sans", "DejaVu Sans", "Liberation Serif", "Liberation Sans Narrow")
_BAR = '<div class="row" style="font-size:13px"><b>9:41</b><span>4G ▮▮▮ 87%</span></div>'


def messages(rng: random.Random, count: int) -> list[str]:
    return [f"{rng.choice(WHO)} {rng.choice(WHAT)}. {rng.choice(THEN)}" for _ in range(count)]


def _chat(rng: random.Random, dark: bool) -> tuple[str, str]:
    texts = messages(rng, rng.randint(1, 4))
    bubbles = "".join(
        f'<div style="margin:12px {rng.choice(("70px 12px 10px", "10px 12px 70px"))};padding:8px;'
        f'border-radius:8px;background:{"#005c4b" if dark else "#d9fdd3"}">'
        f"{rng.choice(('', '<small><i>↪ Reenviado muchas veces</i></small><br>'))}{text}"
        f'<small style="float:right;margin:6px 0 0 12px">1{n}:{rng.randint(10, 59)} ✓✓</small>'
        '<div style="clear:both"></div></div>'
        for n, text in enumerate(texts)
    )
    title = '<div class="row"><span>← <b>Vecinos</b><br><small>en línea</small></span>⋮</div>'
    box = '<div class="row" style="position:fixed;bottom:0;opacity:.6">Mensaje</div>'
    return _BAR + title + bubbles + box, " ".join(texts)


def _post(rng: random.Random, dark: bool) -> tuple[str, str]:
    text = " ".join(messages(rng, 2))
    return (
        f'{_BAR}<div class="row" style="margin-top:70px"><b>Noticias del Valle</b>Seguir</div>'
        f'<p style="margin:16px">{text}</p><div class="row"><small>1,2 mil</small><small>340 '
        'comentarios</small></div><div class="row"><b>Me gusta</b><b>Comentar</b>'
        "<b>Compartir</b></div>"
    ), f"Noticias del Valle {text}"


def _news(rng: random.Random, dark: bool) -> tuple[str, str]:
    headline, *rest = messages(rng, 4)
    body = f'<div style="margin:40px 24px"><h2>{headline}</h2><p>{" ".join(rest)}</p></div>'
    return body, " ".join((headline, *rest))


def _meme(rng: random.Random, dark: bool) -> tuple[str, str]:
    top, bottom = rng.choice(WHO).upper(), rng.choice(WHAT).upper()
    colours = ",".join(f"hsl({rng.randrange(360)} 60% {rng.randint(25, 65)}%)" for _ in range(7))
    return (
        '<div style="height:100vh;display:flex;flex-direction:column;justify-content:space-between;'
        f"text-align:center;font-size:30px;font-weight:bold;color:white;background:conic-gradient({colours});"
        f'-webkit-text-stroke:4px black;paint-order:stroke"><p>{top}</p><p>{bottom}</p></div>'
    ), f"{top} {bottom}"


_KINDS = (
    (_chat, 390, 800),
    (_post, 390, 700),
    (_chat, 360, 760),
    (_meme, 480, 480),
    (_news, 900, 500),
)


def draw(folder: Path, count: int, seed: int) -> dict[Path, str]:
    """Half are dark, one in seven is turned, and they come as PNG, WebP and a rough JPEG."""
    rng, expected = random.Random(seed), {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = {scale: browser.new_page(device_scale_factor=scale) for scale in (1.5, 2, 3)}
        for number in range(count):
            kind, width, height = _KINDS[number % len(_KINDS)]
            dark, page = number % 2 == 1, pages[rng.choice(list(pages))]
            body, text = kind(rng, dark)
            colours = (
                "color:#e9edef;background:#0b141a" if dark else "color:#111;background:#efeae2"
            )
            page.set_viewport_size({"width": width, "height": height})
            page.set_content(
                "<style>.row{display:flex;justify-content:space-between;padding:8px 16px}"
                f"small{{font-size:11px;opacity:.7}}body{{margin:0;{colours};"
                f"font:{rng.randint(14, 17)}px/1.35 '{rng.choice(FONTS)}'}}</style>{body}"
            )
            image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            if number % 7 == 6:
                image = image.rotate(rng.choice((90, 180, 270)), expand=True)
            file = folder / f"{number:02}.{('png', 'jpg', 'webp')[number % 3]}"
            image.save(file, quality=60)
            expected[file] = text
    return expected
