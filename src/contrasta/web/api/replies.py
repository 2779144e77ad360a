"""The reply to a reader, for a person to copy or a chat bot to send."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from contrasta.desk import replies
from contrasta.web.api.checks import Submission, article_of
from contrasta.web.context import Spoken, TheDesk, TheServer

router = APIRouter(tags=["Replies"])


class Answered(BaseModel):
    reply: replies.Reply | None = Field(
        description="Null unless a fact-check or a rating answers it."
    )


class Template(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    template: str = Field(
        "", max_length=4000, description=f"Its fields, in braces: {', '.join(replies.FIELDS)}."
    )


@router.post("/reply")
async def answer_a_message(body: Submission, server: TheServer, language: Spoken) -> Answered:
    """The reply to a message that repeats, or asks about, a rated claim. Nothing is stored."""
    article, desk = await article_of(body, server), server.desk

    def answer() -> Answered:
        report = desk.checker.check(article)
        with desk.database.reading() as db:
            return Answered(reply=replies.to_report(db, report, language))

    return await server.checks.run(answer)


@router.get("/reply-template")
def get_the_reply_template(desk: TheDesk, language: Spoken) -> Template:
    """Each language has its own."""
    with desk.database.reading() as db:
        return Template(template=replies.template(db, language))


@router.put("/reply-template")
def change_the_reply_template(body: Template, desk: TheDesk, language: Spoken) -> Template:
    """A line whose fields are all empty is left out. An empty template brings back the default."""
    with desk.database.writing() as db:
        replies.put_template(db, language, body.template)
        return Template(template=replies.template(db, language))
