"""A tour of what Threadkeep makes of a sample chat."""

from tempfile import TemporaryDirectory

from typer import Typer

from threadkeep.cli import output, shown
from threadkeep.cli.options import opened
from threadkeep.formats.samples import SAMPLES

app = Typer()

QUESTIONS = ("Why did we drop Stripe?", "When is the launch?", "What did Wen do before this job?")
SHOWN = 4


@app.command()
def demo() -> None:
    """Import a sample chat into a temporary database, and show what is remembered."""
    with TemporaryDirectory() as folder, opened(f"{folder}/demo.db") as keep:
        _heading("Importing a team's chat (the first run downloads a 90 MB encoder)")
        with output.progress_bar() as bar:
            summary = keep.import_file(SAMPLES / "group_chat_en.json", scene="group_chat", progress=bar)
        shown.imported(summary)
        group = summary.group_ids[0]
        now = keep.memories(group_id=group, kind=["message"], limit=1).memories[0].time
        for heading, kind in (("Episodes", "episode"), ("Facts", "fact"), ("Foresight", "foresight")):
            page = keep.memories(group_id=group, kind=[kind], order="oldest", limit=SHOWN, now=now)
            _heading(f"{heading} (the first {SHOWN} of {page.total})")
            for memory in page.memories:
                shown.memory(memory)
        _heading("Profile of priya")
        shown.profile(keep.profile("priya", now=now))
        for question in QUESTIONS:
            _heading(question)
            shown.recall(keep.recall(question, group_id=group, k=2, now=now))
    _heading("Next, your own history")
    output.say("threadkeep import --input YOUR_EXPORT --user YOUR_ID\nthreadkeep serve")


def _heading(text: str) -> None:
    output.say(f"\n== {text}", bold=True, fg="cyan")
