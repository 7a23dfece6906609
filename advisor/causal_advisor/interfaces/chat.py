"""`advisor chat`: a conversation in a terminal, or through a pipe."""

import re
import shutil
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

import typer

from causal_advisor.advice.model import Advice, Provenance, Understanding
from causal_advisor.advisor import Advisor
from causal_advisor.errors import ServiceError
from causal_advisor.interfaces.shell import (
    SERVICE_FAILED,
    Spinner,
    complain,
    require_suffix,
    show,
    write_problem,
    write_report,
)
from causal_advisor.interfaces.typing_in import next_message
from causal_advisor.interview import Interview, begin
from causal_advisor.reading.builtin.model_questions import is_a_query
from causal_advisor.reading.builtin.reader import CONNECT, HINT
from causal_advisor.reading.checking import editable
from causal_advisor.rendering.layout import printable
from causal_tools import ProblemError

_HELP = """\
Describe a decision, or what causes what. Then follow up:
“what if the survey cost 60k?”, “why not launch blind?”, “no, it's 30%”.
With a table, ask of its columns: “does price affect sales?”, “which 100 rows should get the offer?”.

  interview         build the problem step by step
  full              every table and disclosure of the last advice
  save FILE.yaml    write the problem, to edit or to solve again
  report FILE.html  write a report with charts
  undo              take the last message back
  new               start again
  help, quit

A paste is one message. End a line with \\ to go on typing."""
_HOW_TO_REPLY = "Enter takes what is in [brackets]. For a number, a range or “don't know” will do. Say back or cancel."
_COMMAND = re.compile(
    r"/?(?:(?P<bare>help|\?|full|undo|new|interview|quit|exit|save|report)"
    r"|(?P<name>save|report) (?P<file>\S+|.+\.\w+))",
    re.IGNORECASE,
)


def run_chat(data: Path | None, model: Path | None) -> None:
    chat = _Chat(data, model)
    chat.greet()
    try:
        while (message := next_message("> ", chat.is_one_line)) is not None and chat.hear(message.strip()):
            sys.stdout.flush()
    except KeyboardInterrupt:
        print()
    if chat.service_failed and not sys.stdin.isatty():
        raise typer.Exit(SERVICE_FAILED)


class _Chat:
    def __init__(self, data: Path | None, model: Path | None) -> None:
        self._spinner = Spinner()
        self._advisor = Advisor(progress=self._spinner)
        self._data, self._model = data, model
        self._conversation = self._advisor.conversation(data, model)
        self._advice: Advice | None = None
        self._interview: Interview | None = None
        self._is_only_offered = False  # The interview's first question is on show, but the user has not taken it up.
        self.service_failed = False

    def greet(self) -> None:
        opening = f"Ask about {file.name}" if (file := self._data or self._model) else "Describe a decision"
        offer = "" if self._data else "interview to be asked step by step, "
        _say(f"{opening} in plain words. Type {offer}help for more, or quit.")
        if not self._advisor.uses_an_llm:
            _say(f"No LLM is connected, so I read only plain wording. {CONNECT}")
        print(flush=True)

    def is_one_line(self, line: str) -> bool:
        return bool(self._interview and not self._is_only_offered) or is_a_query(line)

    def hear(self, message: str) -> bool:
        """Act on one message. False once the user has quit."""
        command = _COMMAND.fullmatch(message)
        name = (command["bare"] or command["name"]).casefold() if command else None
        if name in ("quit", "exit"):
            return False
        if self._is_only_offered and (message or sys.stdin.isatty()):
            is_taken_up = self._interview is not None and not self._interview.after(message).complaint
            self._interview, self._is_only_offered = self._interview if is_taken_up else None, False
        if not message and (self._is_only_offered or not self._interview):
            return True
        if not sys.stdin.isatty():  # So that the output reads as a dialogue.
            print(*(f"> {printable(line)}" for line in message.splitlines() or [""]), sep="\n")
        try:
            if self._interview and name in ("help", "?"):
                _say(_HOW_TO_REPLY)
                _put(self._interview)
            elif self._interview:
                self._reply(self._interview, "back" if name == "undo" else message)
            elif command and name:
                self._obey(name, command["file"])
            elif message.casefold().strip(".! ") in ("thanks", "thank you"):
                _say("You are welcome. Type save FILE.yaml to keep the problem, or quit.")
            else:
                self._ask(message)
        except (ProblemError, ServiceError) as error:
            sys.stdout.flush()
            complain(error)
            self.service_failed = isinstance(error, ServiceError)
        print()
        return True

    def _obey(self, name: str, file: str | None) -> None:
        if name in ("help", "?"):
            print(_HELP)
        elif name == "new":
            self._conversation, self._advice = self._advisor.conversation(self._data, self._model), None
            _say("Starting again.")
        elif name == "interview":
            self._begin()
        elif name == "undo":
            self._undo()
        elif self._advice is None:
            _say("There is no advice yet. Describe a decision first.")
        elif name == "full":
            show(self._advice, full=True)
        else:
            _write(self._advice, name, file)

    def _undo(self) -> None:
        if self._conversation.can_undo:
            self._advise(lambda: self._conversation.ask("undo"))
        else:
            _say("There is nothing to undo. Type new to start again.")

    def _ask(self, message: str) -> None:
        advice = self._advise(lambda: self._conversation.ask(message))
        if HINT not in advice.notes:
            return
        print()
        if self._conversation.state.problem:
            _say("Reply to that, or type interview to go through it step by step.")
        else:
            _say(f"Reply to that, or pick a number and I will take you through it step by step. {CONNECT}")
            self._begin()
            self._is_only_offered = True

    def _advise(self, compute: Callable[[], Advice]) -> Advice:
        with self._spinner.shown():
            advice = compute()
        self.service_failed = False
        # A message that was not understood leaves the last real advice as the one to save.
        before, self._advice = self._advice, self._conversation.state.advice or advice
        print()
        _show_what_is_new(advice, before)
        return advice

    def _begin(self) -> None:
        state = self._conversation.state
        self._interview = begin("\n\n".join(state.messages), state.problem)
        _put(self._interview)

    def _reply(self, before: Interview, message: str) -> None:
        interview = before.after(message)
        self._interview = interview if interview.prompt else None
        if interview.prompt:
            if interview.replies and not before.replies:
                _say(_HOW_TO_REPLY)
            _put(interview)
        elif problem := interview.problem:
            self._advise(lambda: self._conversation.adopt(problem, Provenance(reader="interview"), interview.replies))
        else:
            _say("The interview is cancelled, and nothing has changed.")


def _show_what_is_new(advice: Advice, before: Advice | None) -> None:
    """The model is spelled out once. After that `full` shows it."""
    advice = advice.model_copy(update={"notes": tuple(note for note in advice.notes if note != HINT)})
    was, now = before and before.findings and before.problem, advice.problem
    is_the_same_model = was and now and editable(was).model == editable(now).model
    if advice.explanation and before and before.headline == advice.headline:
        _say(*advice.explanation)
    elif is_the_same_model and not advice.findings and all(len(q.choices) < 2 for q in advice.questions):
        _say(*(question.text for question in advice.questions))
    elif is_the_same_model and (advice.changes or (was and now and was.inputs == now.inputs)):
        show(advice.model_copy(update={"understood": Understanding()}))
    else:
        show(advice)


def _write(advice: Advice, name: str, file: str | None) -> None:
    suffixes = (".yaml", ".yml") if name == "save" else (".html", ".htm")
    if file is None:
        raise ProblemError(f"name the file, as in: {name} decision{suffixes[0]}")
    path = Path(file).expanduser() if file.startswith("~/") else Path(file)
    require_suffix(path, *suffixes)
    (write_problem if name == "save" else write_report)(advice, path)
    if advice.problem or name == "report":
        _say(f"Wrote {path}.")


def _put(interview: Interview) -> None:
    prompt = interview.prompt
    assert prompt is not None
    default = str(prompt.choices.index(prompt.default) + 1) if prompt.default in prompt.choices else prompt.default
    print()
    _say(*filter(None, [interview.complaint]), prompt.text + (f" [{default}]" if default else ""))
    for at, choice in enumerate(prompt.choices, 1):
        print(f"  {at}. {printable(choice)}")
    if prompt.mentioned:
        _say(f"  You mentioned: {'; '.join(prompt.mentioned)}")


def _say(*paragraphs: str) -> None:
    width = min(shutil.get_terminal_size().columns, 120) if sys.stdout.isatty() else 120
    for paragraph in paragraphs:
        print(textwrap.fill(printable(paragraph), width, break_on_hyphens=False))
