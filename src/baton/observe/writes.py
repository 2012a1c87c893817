"""Which files a command line plainly changes, and which it shows. In doubt, it changes nothing."""

from __future__ import annotations

from baton.observe.inline import patched_paths, script_writes
from baton.observe.shell import flatten, locate, operands, read_line
from baton.observe.syntax import Command, Expanded, word_set
from baton.observe.wrappers import program_name
from baton.record import Record

ANYWHERE = Expanded("*")

_WRITING_REDIRECTIONS = frozenset((">", ">>", ">|", "&>", "&>>", ">&"))
_NO_FILES = ("/dev/", "/proc/")

# Programs that change every operand, with their options that take a value.
_CHANGE_OPERANDS = {
    **dict.fromkeys(("rm", "rmdir", "unlink", "tee", "sponge", "trash", "dos2unix", "del"), ""),
    "touch": "-d -t -r",
    "truncate": "-s -r --size",
    "shred": "-n -s",
}
_COPIERS = {"cp": "-t -S", "mv": "-t -S", "ln": "-t -S", "install": "-t -m -o -g", "rsync": "-e --exclude"}

# A formatter, and the options of which one makes it write. With none listed, it writes unless told not to.
_FORMATTERS = {
    **dict.fromkeys(("black", "isort", "ruff format", "cargo fmt", "rustfmt", "go fmt", "deno fmt"), ""),
    **dict.fromkeys(("terraform fmt", "mix format", "dotnet format", "dart format", "zig fmt", "oxfmt"), ""),
    **dict.fromkeys(("swiftformat", "stylua", "cargo fix", "go mod tidy", "go generate"), ""),
    **dict.fromkeys(("gofmt", "goimports", "gofumpt", "shfmt", "prettier"), "-w --write"),
    **dict.fromkeys(("ruff check", "ruff", "eslint", "stylelint", "oxlint", "cargo clippy"), "--fix"),
    **dict.fromkeys(("golangci-lint run", "markdownlint", "swiftlint"), "--fix"),
    **dict.fromkeys(("biome check", "biome format", "biome lint"), "--write --apply --fix"),
    **dict.fromkeys(("clang-format", "autopep8", "yapf", "autoflake"), "-i --in-place"),
    "rubocop": "-a -A --autocorrect",
}
_FORMATTER_PROGRAMS = frozenset(name.partition(" ")[0] for name in _FORMATTERS)
_FORMATTER_VALUES = "--config -c --line-length --select --ignore --ext --exclude --profile --parser -p"
_LAUNCHERS = frozenset(("npm", "pnpm", "yarn", "bun", "make", "just", "mise", "task"))
_TRIAL_OPTIONS = word_set(
    "--check -check --check-only --diff --dry-run --help --version --verify-no-changes "
    "--check-formatted --list-different"
)

_GIT_VALUES = ("-C", "-c", "--git-dir", "--work-tree")
_GIT_REWRITES = frozenset(("merge", "rebase", "pull", "cherry-pick", "revert", "am", "apply", "clean"))
_GIT_HISTORY = frozenset(("commit", "push", "add", "stage", "reset", "update-ref", "init"))
_GIT_READERS = word_set(
    "status diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file describe "
    "shortlog merge-base show-ref for-each-ref check-ignore diff-tree name-rev range-diff"
)
# These list things when given no operand, or one of these words.
_GIT_LISTERS = frozenset(("branch", "tag", "remote", "worktree", "config", "reflog"))
_GIT_LISTING = frozenset(("list", "show", "get-url", "-l", "--list", "--get", "--contains", "--merged"))

_CMDLETS = {
    **dict.fromkeys(("set-content", "add-content", "clear-content", "out-file", "tee-object"), "first"),
    **dict.fromkeys(("new-item", "remove-item"), "first"),
    **dict.fromkeys(("move-item", "rename-item"), "both"),
    "copy-item": "second",
}
_CMDLET_PATHS = ("-path", "-literalpath", "-filepath")
_CMDLET_VALUES = ("-value", "-encoding", "-itemtype", "-totalcount", "-tail", "-erroraction", "-inputobject")

# Programs that show their operands, with their options that take a value.
_SHOW_OPERANDS = {
    **dict.fromkeys(("cat", "tac", "less", "more", "diff"), ""),
    **dict.fromkeys(("head", "tail"), "-n -c"),
    **dict.fromkeys(("bat", "batcat"), "-r -l --line-range --language --style"),
    "nl": "-b -w -s -v -n",
}
# Their first operand is a script or a pattern, unless an option gives it.
_SHOW_AFTER_SCRIPT = {
    **dict.fromkeys(("sed", "gsed"), "-e -f --expression"),
    **dict.fromkeys(("awk", "gawk"), "-F -v -f"),
    **dict.fromkeys(("grep", "egrep", "fgrep"), "-e -f -A -B -C -m --include --exclude"),
    **dict.fromkeys(("jq", "yq"), ""),
    "rg": "-e -f -A -B -C -m -g -t -T --glob --type --max-count --context",
}
_READERS = word_set(
    "ls ll tree pwd cd pushd popd echo printf wc file stat du df which whereis type whoami id date uname "
    "hostname printenv sleep wait true false : test [ [[ basename dirname realpath readlink cut tr sort uniq "
    "column comm cmp od xxd hexdump strings md5sum sha256sum shasum ps pgrep lsof find fd seq set export "
    "read get-content get-childitem get-item get-location select-string select-object test-path dir"
)


class Writes(Record):
    paths: list[str] = []
    anywhere: bool = False
    history: bool = False


def plain_writes(command: str) -> Writes:
    return writes_of(flatten(read_line(command)))


def writes_of(commands: list[Command]) -> Writes:
    paths: list[str] = []
    anywhere = history = False
    for command in commands:
        name, args = _name_and_args(command)
        folder = command.folder
        if name == "git":
            inner, verb, args = _git_parts(args)
            changed = [
                locate(inner, each) if each is not ANYWHERE else each for each in _git_changes(verb, args)
            ]
            history |= _changes_history(verb, args)
        else:
            changed = _changes(name, args, command.stdin or "")
        anywhere |= any(each is ANYWHERE for each in changed) or _is_fed_files_to_change(command)
        paths += (locate(folder, each) for each in changed + _redirected(command) if _is_file(each))
    known = (path for path in paths if not isinstance(path, Expanded))
    return Writes(list(dict.fromkeys(known)), anywhere, history)


def only_reads(command: str) -> bool:
    commands = flatten(read_line(command))
    if not all(map(_is_reader, commands)) or any(any(map(_is_file, _redirected(each))) for each in commands):
        return False
    return not any(_changes(*_name_and_args(each), "") for each in commands)


def read_paths(command: str) -> list[str]:
    commands = flatten(read_line(command))
    paths = (locate(each.folder, path) for each in commands for path in _shown(each) if _is_file(path))
    return list(dict.fromkeys(path for path in paths if not isinstance(path, Expanded)))


def _name_and_args(command: Command) -> tuple[str, list[str]]:
    return program_name(command.program).lower(), command.argv[1:]


def _is_file(path: str) -> bool:
    return path.lower() not in ("", "-", "{}", "nul", "$null") and not path.startswith(_NO_FILES)


def _redirected(command: Command) -> list[str]:
    if command.program == "[[":
        return []  # its `>` compares
    return [
        target
        for operator, target in command.redirections
        if operator.lstrip("0123456789") in _WRITING_REDIRECTIONS
        and not (operator.endswith("&") and target.isdigit())
    ]


def _is_fed_files_to_change(command: Command) -> bool:
    if "xargs" not in command.words[:2]:
        return False
    name, args = _name_and_args(command)
    return "{}" in _changes(name, [*args, "{}"], "")


def _has_letter(args: list[str], letter: str) -> bool:
    """Whether a short option is given, alone or among others."""
    return any(arg[:1] == "-" and arg[1:].isalpha() and letter in arg for arg in args)


def _changes(name: str, args: list[str], stdin: str) -> list[str]:
    if name in _CHANGE_OPERANDS:
        return operands(args, _CHANGE_OPERANDS[name])
    if name in _COPIERS:
        return _copied(name, args)
    if name in ("sed", "gsed", "perl", "ruby", "yq", "awk", "gawk"):
        return _edited_in_place(name, args)
    if name in ("python", "node", "bun", "deno") and (written := script_writes("\n".join([*args, stdin]))):
        return written
    if name in ("apply_patch", "applypatch"):
        return patched_paths("\n".join([*args, stdin]))
    if name in _CMDLETS:
        return _cmdlet_changes(_CMDLETS[name], args)
    if name in _FORMATTER_PROGRAMS:
        return _formatted(name, args)
    if name in _LAUNCHERS:
        return _changed_by_task(args)
    return _other_changes(name, args)


def _other_changes(name: str, args: list[str]) -> list[str]:
    if name == "dd":
        return [type(arg)(arg[3:]) for arg in args if arg.startswith("of=")]
    if name in ("curl", "sort", "wget"):
        options = ("-O", "--output-document") if name == "wget" else ("-o", "--output")
        return [value for option, value in zip(args, args[1:]) if option in options]
    if name == "patch":
        return [ANYWHERE] if _TRIAL_OPTIONS.isdisjoint(args) else []
    if name in ("find", "fd"):
        return [ANYWHERE] if "-delete" in args or _executes_a_change(args) else []
    return []


def _executes_a_change(args: list[str]) -> bool:
    at = next((at for at, arg in enumerate(args[:-1]) if arg in ("-exec", "-execdir", "-x", "-X")), None)
    if at is None or (name := program_name(args[at + 1])) in ("find", "fd"):
        return False
    return bool(_changes(name, [*args[at + 2 :], "{}"], ""))


def _copied(name: str, args: list[str]) -> list[str]:
    files = operands(args, _COPIERS[name])
    if name == "rsync" and ("--dry-run" in args or _has_letter(args, "n")):
        return []
    if "-t" in args[:-1] and name != "rsync":
        files.append(args[args.index("-t") + 1].rstrip("/") + "/")
    if len(files) < 2:
        return []
    *sources, target = files
    targets = [target]
    if (target.endswith("/") or target == "." or len(sources) > 1) and name != "rsync":
        targets = [locate(target, type(each)(each.rstrip("/").rpartition("/")[2])) for each in sources]
    return sources + targets if name == "mv" else targets


def _edited_in_place(name: str, args: list[str]) -> list[str]:
    if name in ("awk", "gawk"):
        return operands(args, "-F -v -i")[1:] if "inplace" in args else []
    clusters = [arg[1:].partition("i") for arg in args if arg[:1] == "-"]
    short = any(found and not before.strip("nErspla0127wz") for before, found, _ in clusters)
    if not (short or any(arg.startswith(("--in-place", "--inplace")) for arg in args)):
        return []
    # BSD sed takes the backup suffix as a word of its own.
    args = [arg for previous, arg in zip(["", *args], args) if previous != "-i" or arg not in ("", ".bak")]
    if name in ("perl", "ruby"):
        args = ["-e" if arg[:1] == "-" and arg.endswith(("e", "E")) else arg for arg in args]
    return _after_script(args, "-e -f --expression")


def _after_script(args: list[str], valued: str) -> list[str]:
    given = any(arg in ("-e", "-f") or arg.startswith(("--expression", "--regexp")) for arg in args)
    return operands(args, valued)[0 if given and "-f" in valued else 1 :]


def _formatted(name: str, args: list[str]) -> list[str]:
    words = [name, *operands(args, _FORMATTER_VALUES)]
    size = next((size for size in (3, 2, 1) if " ".join(words[:size]) in _FORMATTERS), 0)
    if not size or not _TRIAL_OPTIONS.isdisjoint(args):
        return []
    switches = _FORMATTERS[" ".join(words[:size])].split()
    if switches and not any(each in args for each in switches):
        return []
    targets = words[size:]
    named = [each for each in targets if "." in each.rpartition("/")[2].strip(".") or each == "{}"]
    return named if named and named == targets else [*named, ANYWHERE]


def _changed_by_task(args: list[str]) -> list[str]:
    words = operands(args, "-C --prefix --filter --cwd")
    words = words[1:] if words[:1] == ["run"] else words
    if not words or not _TRIAL_OPTIONS.isdisjoint(args) or "-n" in args:
        return []
    if words[0] in _FORMATTER_PROGRAMS:
        return _formatted(words[0], args[args.index(words[0]) + 1 :])
    parts = words[0].replace("-", ":").replace("_", ":").split(":")
    formats = "check" not in parts and any(part in ("fmt", "format", "fix") for part in parts)
    return [ANYWHERE] if formats or "--fix" in args or "--write" in args else []


def _cmdlet_paths(args: list[str]) -> list[str]:
    named, positional = [], []
    for previous, arg in zip(["", *map(str.lower, args)], args):
        if previous in _CMDLET_PATHS:
            named.append(arg)
        elif previous not in _CMDLET_VALUES and not arg.startswith("-"):
            positional.append(arg)
    return named + positional


def _cmdlet_changes(which: str, args: list[str]) -> list[str]:
    if "-whatif" in map(str.lower, args):
        return []
    return _cmdlet_paths(args)[which == "second" : 1 if which == "first" else 2]


def _git_parts(args: list[str]) -> tuple[str, str, list[str]]:
    """The folder of `-C`, the verb and its arguments."""
    folder, at = "", 0
    while at < len(args) and args[at].startswith("-"):
        if args[at] == "-C" and at + 1 < len(args):
            folder = args[at + 1]
        at += 2 if args[at] in _GIT_VALUES else 1
    return folder, "".join(args[at : at + 1]), args[at + 1 :]


def _is_git_trial(verb: str, args: list[str]) -> bool:
    if verb == "apply" and not {"--stat", "--numstat", "--summary"}.isdisjoint(args):
        return True
    dry = verb in ("clean", "rm", "mv", "add", "push") and _has_letter(args, "n")
    return dry or "-h" in args or not _TRIAL_OPTIONS.isdisjoint(args)


def _git_changes(verb: str, args: list[str]) -> list[str]:
    if verb in _GIT_READERS or _is_git_trial(verb, args) or "--cached" in args:
        return []
    if verb == "mv":
        return _copied("mv", args)
    if verb == "restore" and ("--staged" in args or "-S" in args) and {"--worktree", "-W"}.isdisjoint(args):
        return []
    if verb in ("rm", "restore") or (verb == "checkout" and "--" in args):
        files = operands(args[args.index("--") :] if "--" in args else args, "-s --source")
        return [ANYWHERE if each in (".", ":/") else each for each in files]
    return [ANYWHERE] if _rewrites_tree(verb, args) else []


def _rewrites_tree(verb: str, args: list[str]) -> bool:
    if verb in ("checkout", "switch"):
        return bool(operands(args, "-b -B -c -C --create --orphan")) or "-" in args
    if verb == "stash":
        return args[:1] not in (["list"], ["show"], ["drop"], ["clear"], ["create"])
    if verb == "reset":
        return not {"--hard", "--merge", "--keep"}.isdisjoint(args)
    return verb in _GIT_REWRITES


def _changes_history(verb: str, args: list[str]) -> bool:
    if verb in _GIT_READERS or _is_git_trial(verb, args):
        return False
    if verb in ("branch", "tag"):
        return not _is_git_listing(verb, args)
    return verb in _GIT_HISTORY or (verb in ("rm", "apply", "restore") and not _git_changes(verb, args))


def _is_git_listing(verb: str, args: list[str]) -> bool:
    if verb == "stash":
        return args[:1] in (["list"], ["show"])
    values = "--sort --format --points-at --no-merged"
    return verb in _GIT_LISTERS and not (operands(args, values) and _GIT_LISTING.isdisjoint(args))


def _is_reader(command: Command) -> bool:
    name, args = _name_and_args(command)
    if name == "git":
        _, verb, args = _git_parts(args)
        return verb in _GIT_READERS or _is_git_listing(verb, args)
    if name in ("find", "fd"):
        return not any(arg.startswith(("-exec", "--exec", "-ok", "-x", "-X", "-fprint")) for arg in args)
    if name in ("awk", "gawk"):
        return not any("system(" in arg or '> "' in arg or '>"' in arg for arg in args)
    lookup = name == "command" and args[:1] == ["-v"]
    known = name in _READERS or name in _SHOW_OPERANDS or name in _SHOW_AFTER_SCRIPT
    return not name or bool(command.body) or lookup or known


def _shown(command: Command) -> list[str]:
    name, args = _name_and_args(command)
    if name == "git":
        folder, verb, args = _git_parts(args)
        blobs = (each for each in operands(args) if verb == "show" and ":" in each)
        return [locate(folder, type(each)(each.partition(":")[2])) for each in blobs]
    if name in ("get-content", "gc"):
        return _cmdlet_paths(args)[:1]
    if any(operator in (">", ">>") for operator, _ in command.redirections):
        return []
    fed = [target for operator, target in command.redirections if operator == "<"]
    if name in _SHOW_OPERANDS:
        return operands(args, _SHOW_OPERANDS[name]) + fed
    if name not in _SHOW_AFTER_SCRIPT or _changes(name, args, ""):
        return []
    if name.endswith(("grep", "rg")) and (
        "--files" in args or any(_has_letter(args, each) for each in "lLcq")
    ):
        return []
    files = _after_script(args, _SHOW_AFTER_SCRIPT[name])
    return [each for each in files if each != "." and not each.endswith("/")] + fed
