import pytest
from hypothesis import given
from hypothesis import strategies as st

from baton.brief.tokens import estimate

# Each count is o200k_base's, for the text and a final line break.
COMMON = {
    "prose": (
        39,
        "The queue drops a message when the worker restarts during a retry. Keep the public "
        "interface as it is, add no new dependencies, and tell me before you change anything in "
        "the migrations folder.",
    ),
    "simplified": (
        42,
        "工作进程在重试期间重启时，队列会丢失消息。请保持公开接口不变，不要添加新的依赖，"
        "修改数据库迁移文件之前先告诉我。",
    ),
    "traditional": (
        54,
        "工作程序在重試期間重新啟動時，佇列會遺失訊息。請保持公開介面不變，不要加入新的相依套件，"
        "修改資料庫遷移檔案之前先告訴我。",
    ),
    "code": (
        46,
        "def retry(job, attempts=3):\n"
        "    for attempt in range(attempts):\n"
        "        try:\n"
        "            return job.run()\n"
        "        except TimeoutError:\n"
        "            time.sleep(2**attempt)\n"
        "    raise GaveUp(job.id)",
    ),
    "brief": (
        55,
        "retry-queue@7, paused 2 hours ago, on main\n"
        "Changed: src/queue/worker.py, tests/test_flow.py\n"
        "Failed: `pytest -q tests/test_flow.py | tail -5`\n"
        'The user said: "keep the old flag working"',
    ),
}
RARER = {
    "japanese": (
        38,
        "再試行中にワーカーが再起動すると、キューのメッセージが失われます。"
        "公開インターフェースは変更しないでください。",
    ),
    "korean": (33, "재시도 중에 작업자가 다시 시작되면 대기열의 메시지가 사라집니다. 공개 인터페이스는 바꾸지 마세요."),
    "russian": (
        25,
        "Очередь теряет сообщение, если обработчик перезапускается во время повтора. Не меняйте интерфейс.",
    ),
    "emoji": (16, "🎉 🚀 ✅ 🐛 🔥 👍 📦 ✨"),
    "hashes": (65, "9f2c4e71b08d3a65c1e7f40b92d8a3567e1c0b4f 3b1d7c52-8e4a-4f09-a6d3-51c9e07b2f68"),
}


@pytest.mark.parametrize(("count", "text"), COMMON.values(), ids=COMMON)
def test_the_usual_kinds_of_text_are_estimated_closely(count, text):
    assert estimate(text) == pytest.approx(count, rel=0.15)


@pytest.mark.parametrize(("count", "text"), RARER.values(), ids=RARER)
def test_other_scripts_and_hashes_are_estimated_roughly(count, text):
    assert estimate(text) == pytest.approx(count, rel=0.3)


@given(st.lists(st.text(st.characters(exclude_characters="\n"), min_size=1), min_size=1))
def test_lines_add_up_to_the_whole_but_for_rounding(lines):
    assert estimate("\n".join(lines)) == pytest.approx(sum(map(estimate, lines)), abs=len(lines))


def test_only_empty_text_is_free():
    assert estimate("") == 0
    assert all(estimate(text) > 0 for text in (" ", "\n\n", "\ud83d"))
