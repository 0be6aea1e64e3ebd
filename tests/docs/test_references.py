"""Whatever a page names exists: commands and their options, make targets, files, headings and settings."""

import pkgutil
import re
import subprocess
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
import typer

from pictrait.cli.app import COMMANDS, build_app
from tests.docs.pages import GENERATED, PAGES, ROOT, Page, calls_of, each

PICTRAIT = typer.main.get_command(build_app(COMMANDS))


def check_call(arguments, *, whole):
    """A call in running text need not be whole: it may name only a command, or leave out what is required."""
    command = PICTRAIT
    while True:
        context = typer.Context(command)
        if not hasattr(command, "commands"):
            break
        *_, arguments, _ = command.make_parser(context).parse_args(list(arguments))
        if not arguments:
            return
        assert arguments[0] in command.commands, f"there is no command {arguments[0]}"
        command, arguments = command.commands[arguments[0]], arguments[1:]
    context.resilient_parsing = not whole
    known = {name for one in command.get_params(context) for name in (*one.opts, *one.secondary_opts)}
    assert {word.partition("=")[0] for word in arguments if word.startswith("--")} <= known
    given, extra, _ = command.make_parser(context).parse_args(list(arguments))
    assert not extra
    if whole and "help" not in given:
        assert all(given.get(one.name) for one in command.params if one.required)


@pytest.mark.parametrize("line", ["quizz", "quiz biuld a", "quiz build a --fast", "quiz build a b", "quiz pack a"])
def test_a_wrong_call_is_noticed(line):
    with pytest.raises(AssertionError):
        check_call(line.split(), whole=True)


@each(PAGES)
def test_the_command_line_takes_every_call(page):
    for command in page.shell_commands():
        for arguments in calls_of("pictrait", command):
            check_call(arguments, whole=True)
    for code in page.inline_code():
        # Running text may leave out the program's name.
        if re.match(rf"(pictrait|{'|'.join(COMMANDS)}) [a-z-]", code):
            for arguments in calls_of("pictrait", "pictrait " + code.removeprefix("pictrait ")):
                check_call(arguments, whole=False)


@each(PAGES)
def test_no_command_hides_in_a_block_that_is_not_run(page):
    for _, code in page.blocks("", "text", "bash", "shell", "console"):
        assert not re.search(r"^(\$ |\w+=\S+ )*(pictrait|curl|make|python) ", code, re.MULTILINE), "mark it as sh"


@each(PAGES)
def test_make_targets_exist(page):
    commands = [*page.shell_commands(), *(code for code in page.inline_code() if code.startswith("make "))]
    named = {word for one in commands for call in calls_of("make", one) for word in call if "=" not in word}
    makefiles = "".join(path.read_text() for path in (ROOT / "Makefile", *ROOT.glob("deploy/*.mk")))
    assert named <= set(re.findall(r"^([\w-]+):", makefiles, re.MULTILINE))


@each(PAGES)
def test_tests_and_benchmarks_that_a_page_tells_you_to_run_exist(page):
    for command in (*page.shell_commands(), *page.inline_code()):
        for module in re.findall(r"-m (benchmarks[\w.]*\w)(?![\w.])", command):
            path = ROOT.joinpath(*module.split("."))
            assert module.endswith("NAME") or path.with_suffix(".py").exists() or (path / "__main__.py").exists()
        if "pytest " in command:
            assert [path for path in re.findall(r"\btests/[\w/.]+", command) if not (ROOT / path).exists()] == []


@cache
def anchors_of(path):
    return Page(path).anchors()


@each([*PAGES, *GENERATED])
def test_links_lead_to_files_and_headings(page):
    for link in map(urlsplit, page.links()):
        if not link.scheme:
            target = page.path.parent / unquote(link.path) if link.path else page.path
            assert target.exists(), link.path
            assert not link.fragment or link.fragment in anchors_of(target.resolve()), link.geturl()


@pytest.fixture(scope="module")
def variables():
    """The settings, and the other variables that the code and its scripts read by name."""
    fields = set()
    for folder in (ROOT / "src", *ROOT.glob("services/*")):
        for path in folder.glob("pictrait/**/*.py"):
            for kind in re.findall(r"^class (\w*Settings)\(\w+Settings\)", path.read_text(), re.MULTILINE):
                module = ".".join(path.relative_to(folder).with_suffix("").parts)
                fields |= set(map(str.upper, pkgutil.resolve_name(f"{module}:{kind}").model_fields))
    search = ["grep", "-rIohE", "--exclude=*.md", r"PICTRAIT_TEST_\w+|\"PICTRAIT_SERVER\"", "src", "tests", "scripts"]
    others = subprocess.run(search, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    return fields | set(re.findall(r"PICTRAIT_(\w+)", others))


@each(PAGES)
def test_settings_exist(page, variables):
    named = re.findall(r"PICTRAIT_([A-Z]\w*)", page.text)
    # Tables of settings leave out the prefix.
    named += [code for code in page.inline_code() if re.fullmatch(r"MAX_[A-Z_]+|[A-Z_]+_(BYTES|SECONDS?)", code)]
    assert {name.removeprefix("PICTRAIT_").partition("__")[0] for name in named} <= variables


def test_the_manual_stays_short_enough_to_read():
    written = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    assert sum(len(path.read_text().split()) for path in written) <= 22_000, "leave something out, and do not pack"
