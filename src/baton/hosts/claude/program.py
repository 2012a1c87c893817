"""Claude Code as a program: its plugin commands and its headless mode."""

from __future__ import annotations

import json
from pathlib import Path

from baton import fastjson
from baton.hosts.program import Installation, Outcome, Program

_PLUGIN = "baton@baton"
_MODES = {"edits": "acceptEdits", "all": "bypassPermissions"}


class ClaudeProgram(Program):
    binary = "claude"

    def _has_marketplace(self) -> bool:
        listed = json.loads(self.call("plugin", "marketplace", "list", "--json"))
        return any(each.get("name") == "baton" for each in listed)

    def install(self, bundle: Path) -> None:
        self.call("plugin", "marketplace", "add", str(bundle))
        self.call("plugin", "update" if self.installation() else "install", _PLUGIN)

    def uninstall(self) -> None:
        if self.installation():
            self.call("plugin", "uninstall", _PLUGIN)
        if self._has_marketplace():
            self.call("plugin", "marketplace", "remove", "baton")

    def installation(self) -> Installation | None:
        for plugin in json.loads(self.call("plugin", "list", "--json")):
            if plugin.get("id", "").startswith("baton@"):
                found = Installation(plugin.get("version", ""))
                if not plugin.get("enabled", True):
                    found.obstacle = "the plugin is disabled"
                    found.mend = f"run `claude plugin enable {plugin['id']}`"
                return found
        return None

    def headless(self, prompt: str, *, allow: str) -> list[str]:
        mode = ["--permission-mode", _MODES[allow]] if allow else []
        return ["--print", "--output-format", "json", *mode, "--", prompt]

    def outcome(self, exit_code: int, stdout: str, stderr: str) -> Outcome:
        result = fastjson.load(stdout)
        message = str(result.get("result") or stderr.strip())
        if not exit_code and not result.get("is_error"):
            return Outcome("normal", message)
        words = message.lower()
        limited = result.get("api_error_status") == 429 or "limit" in words or "credit balance" in words
        return Outcome("limit" if limited else "error", message)
