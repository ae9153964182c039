"""The commands that use the optional LLM."""

from typing import Annotated, Any

from typer import Option, Typer

from threadkeep.cli import shown
from threadkeep.cli.options import AllGroups, Groups, Keep, Now, User, given, on_project, scope
from threadkeep.cli.output import count, say
from threadkeep.errors import Unavailable

app = Typer()


def _show_answer(found: Any) -> None:
    say(found.answer or "The memory doesn't hold that.", bold=True)
    for hit in found.citations:
        shown.memory(hit)


def _show_cost(found: Any) -> None:
    if hasattr(found, "today"):
        use = found.today
        tokens = count(use.prompt_tokens + use.completion_tokens, "token")
        say(f"Today: {count(use.calls, 'call')} and {tokens}; {use.kept:,} memories kept, {use.dropped:,} dropped.")
    else:
        say(
            f"{count(found.messages, 'message')} would take {count(found.calls, 'call')}, about "
            f"{found.prompt_tokens:,} prompt tokens and at most {found.most_completion_tokens:,} completion tokens."
        )


@app.command()
@on_project(_show_answer)
def ask(
    keep: Keep, question: str, user: User = None, group: Groups = None, all_groups: AllGroups = False, now: Now = None
) -> Any:
    """Have the LLM answer a question from the memory, with citations."""
    return keep.answer(question, **scope(user, group, all_groups), **given(now=now))


@app.command()
@on_project(_show_cost)
def enrich(
    keep: Keep, dry_run: Annotated[bool, Option("--dry-run", help="Estimate the cost, and send nothing.")] = False
) -> Any:
    """Have the LLM improve the memories that are already stored."""
    if dry_run:
        return keep.estimate_enrichment()
    result = keep.enrich()
    if result.errors:
        causes = " ".join(f"{cause} ({number:,})" for cause, number in result.errors.items())
        raise Unavailable(f"{count(result.waiting, 'task')} left, and their built-in memories stand. {causes}")
    return result
