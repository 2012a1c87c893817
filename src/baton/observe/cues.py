"""Phrases that hint at what a sentence does, in English and Chinese.

Hints rank sentences for a brief; they never make one a rule. Each list is one string with `|` between
phrases. English phrases match whole words, and `^` ties one to the start of a clause.
"""

from __future__ import annotations

from baton.observe import sentences

_PHRASES = {
    # The user's sentences.
    "rule": """never|always|must|mustn't|^don't|^dont|^do not|^no more|^no new|^stop|^quit|^avoid|^no|from now on
        |going forward|from here on|in future|in the future|make sure|be sure|remember|keep in mind|bear in mind
        |whenever|every time|each time|any time|anytime|under no circumstances|off limits|off-limits|hands off
        |not allowed|forbidden|shouldn't|should not|may not|stay away|stay out|steer clear|stick to|stick with
        |untouched|alone|as is|as they are|as it is|i don't want|we don't|we do not|we can't|we cannot|ensure
        |prefer|preference|i'd rather|i would rather|only ever|at all times|non-negotiable|rule|no matter
        |ask me|check with me|without asking|required|mandatory|has to|have to|^only|^keep|^leave|nobody|nothing
        |不要|不能|不许|不許|不准|不得|禁止|别动|別動|别改|別改|别再|別再|别用|別用|别碰|^别|^別|必须|必須|务必|務必|一定要|永远|永遠
        |始终|始終|一律|以后|以後|今后|今後|从现在|從現在|记住|記住|记得|記得|千万|千萬|每次|统一|統一|只能|只用|只许|保持|避免
        |都要|都得|都用|不可以|先问|先問|确保|確保|严禁|嚴禁""",
    "norm": """should|needs to|need to|only|keep|leave|stay|stays|remain|remains|instead|rather than|i want|i like
        |i'd like|i hate|i value|ideally|^use|please use|let's use|we use|we're on|we are on|we run|our|my team
        |team|policy|convention|conventions|standard|style|house|in this repo|in this project|this codebase
        |around here|everywhere|everything|anything|all|every|any|each|before|unless|until|because|since|so that
        |otherwise|fyi|heads up|by the way|btw|note|important|careful|belongs|belong|owned|owns|frozen|read-only
        |generated|vendored|production|prod|customers|customer|clients|legal|compliance|security|compatible
        |compatibility|support|supports|depend|depends|relies|rely|limit|at most|at least|maximum|max|under
        |goes|go in|go through|live in|lives in|spelling|separate|not|without|default|first|is fine|is ok
        |我们|我們|团队|團隊|公司|规范|規範|约定|約定|习惯|習慣|喜欢|喜歡|希望|应该|應該|需要|所有|全部|任何|因为|因為|否则|否則|注意
        |顺便|順便|对了|對了|另外|线上|線上|生产|生產|客户|客戶|兼容|相容|依赖|依賴|负责|負責|之前|最多|至少|以内|以內|尽量|盡量|优先|優先
        |都|只|而不是|项目里|專案""",
    "passing": """for now|right now|yet|for the moment|hang on|hold on|a sec|this time|still|i don't see
        |i don't know|i don't think|i don't understand|not sure|no idea|no worries|no problem|no rush|no wait
        |i see|i guess|i wonder|wondering|curious|just checking|seems|looks like|looks good|look good|lol|haha
        |brb|coffee|lunch|meeting|weekend|thinking out loud|makes sense|interesting|sorry|thanks|thank you
        |暂时|暫時|先不|等一下|等等|好像|不知道|看起来|看起來|哈哈|咖啡|吃饭|吃飯|开会|開會|好奇|谢谢|謝謝|辛苦""",
    "request": """can you|could you|would you|can we|could we|please|pls|let's|lets|i need|i want|i'd like
        |i would like|we need|we want|we should|we have to|help me|your task|your job|the task|the goal|goal is
        |^goal|^task|needs to|need you|time to|请|請|帮我|幫我|帮忙|幫忙|麻烦|麻煩|我想|我要|我需要|需要|目标|目標|任务|任務|^把|^给|^給
        |实现|實現|實作|添加|增加|新增|加上|加个|加一|修复|修復|修改|重构|重構|改成|改为|改為|删除|刪除|写一|寫一|写个|做一|做个|迁移|遷移
        |优化|優化|排查|整理|支持|支援""",
    "new_goal": """change of plan|change of plans|new plan|new goal|new task|different task|next task|priority
        |priorities|the goal|real goal|goal is|the aim|what i really|what we really|what i actually|switch gears
        |switching gears|pivot|scope|focus on|end goal|done when|done means|success means|deadline
        |改变计划|改變計劃|计划有变|計劃有變|新任务|新任務|新目标|新目標|目标|目標|换个方向|換個方向|改主意|需求变|需求變|优先级""",
    "later": """later|afterwards|after that|after this|at some point|eventually|follow up|follow-up|todo|to-do
        |don't forget|remind me|before we finish|before you finish|when you're done|once that|still need
        |still have to|also need|之后|之後|回头|回頭|稍后|稍後|别忘|別忘|待办|待辦|最后还|还需要|還需要""",
    "withdrawal": """never mind|nevermind|scratch that|scrap that|strike that|forget|disregard|ignore what
        |ignore that|ignore my|ignore the|take that back|take back|take it back|changed my mind|no longer|anymore
        |any more|after all|on second thought|on second thoughts|i was wrong|lifted|lifting|lift the|withdraw
        |retract|cancel that|drop that|drop the|doesn't apply|does not apply|what i said|i said earlier
        |i told you|earlier i|correction|is over|unfrozen
        |算了|取消|撤回|收回|作废|作廢|不用了|不需要了|不再|不必|忘掉|忘了我|当我没说|當我沒說|改主意|解除|之前说的|之前說的|刚才说的|剛才說的
        |前面说的|不算数|不用管|不用再""",
    "permission": """actually|you can|you may|can now|now you|feel free|go ahead|is fine|are fine|it's fine|is ok
        |is okay|ok to|okay to|fine to|allowed|free to|fair game|instead|switch to|switch back|change of plan
        |turns out|now|from now on|no need|可以|没关系|沒關係|允许|允許|其实|其實|改用|改成|换成|換成|还是|還是|现在|現在|随便|隨便""",
    "resume": """^continue|^resume|^carry on|^keep going|^go on|^pick up|pick it up|pick this up|pick that up
        |^take over|take it over|left off|where were we|where we were|where did we|^finish up|^finish it
        |^finish what|^keep working|^back to work|^get back to|hand-off|handoff|the baton
        |继续|繼續|接着|接著|接手|接续|接續|接力""",
    # The agent's sentences.
    "decision": """decided|decision|going with|go with|went with|i chose|chose|chosen|choosing|opted|settled on
        |i'll use|i will use|we'll use|i'm using|instead|rather than|switching to|switched to|switch to|sticking with
        |stick with|the better|better fit|trade-off|tradeoff|i picked|in favour of|in favor of|deliberately
        |on purpose|root cause|the cause is|决定|決定|选择|選擇|选用|選用|采用|採用|改用|改为|改為|而不是|根因|根本原因""",
    "dead_end": """didn't work|did not work|doesn't work|does not work|won't work|can't work|not going to work
        |dead end|ruled out|rules out|rule out|i tried|tried|reverted|reverting|rolled back|rolling back
        |backed out|backing out|abandon|abandoned|abandoning|gave up|giving up|no luck|didn't help|did not help
        |doesn't help|no effect|no difference|made it worse|not viable|not an option|is out|turned out|dropping
        |dropped|failed because|fails because|too slow|deadlocks|deadlocked|won't do|red herring
        |行不通|不可行|试过|試過|试了|試了|尝试了|嘗試了|没用|沒用|没有效果|无效|無效|放弃|放棄|回滚|回滾|回退|撤销|排除|不行|走不通""",
    "left": """still need|still needs|still to|still have to|still missing|still open|remaining|remains|left to do
        |what's left|is left|not yet|haven't|have not|hasn't been|todo|to-do|next step|next steps|^next|next up
        |outstanding|follow-up|yet to|not done|unfinished|come back to|pending
        |还需要|還需要|还没|還沒|尚未|还剩|還剩|剩下|下一步|接下来|接下來|待办|待辦|还差|還差""",
    "service": """running on|listening on|running at|is running|left running|still running|on port|is up on
        |运行在|運行在|端口|监听|監聽|已启动|已啟動""",
    "reason": "because|since|so|as|due to|but|which|因为|因為|由于|由於|所以|但|导致|導致",
    "narration": "let me|now let|i'll check|i'll look|i'll start|i'll now|checking|looking|让我|讓我|我先|我来|我來",
}

# Verbs that open a request for one piece of work.
ACTIONS = frozenset(
    """add address adjust analyse analyze apply audit benchmark build bump change check clean clone compare
    configure convert copy create cut debug define delete deploy describe design disable document draft drop
    edit enable explain export expose extend extract figure find finish fix format generate get give handle
    hook implement import improve inline install integrate introduce investigate list load log look make merge
    migrate modify move open optimise optimize parse patch plan polish port prepare print profile put raise read
    rebase redo reduce refactor release remove rename reorder repair replace reproduce rerun research resolve
    restore reuse revert review revise rework rewrite run scan search set ship show simplify sort speed split
    start summarise summarize support swap switch tell test tidy translate trim try turn tweak update upgrade
    validate verify wire work wrap write""".split()  # noqa: SIM905
)
# Words that a clause may open with before it gets to the point.
LEAD_INS = frozenset(
    """ah alright also and but cool first good great hey hi hmm just let's lets next nice now oh ok okay please
    pls right so sure thanks then well yeah yep yes you can could we""".split()  # noqa: SIM905
)

_tables: tuple[dict[str, list[str]], list[tuple[str, str]]] = ({}, [])


def _load() -> tuple[dict[str, list[str]], list[tuple[str, str]]]:
    spaced, unspaced = _tables
    if not spaced:
        for cue, phrases in _PHRASES.items():
            for phrase in map(str.strip, phrases.split("|")):
                if phrase.isascii():
                    spaced.setdefault(phrase, []).append(cue)
                else:
                    unspaced.append((phrase, cue))
    return _tables


def clauses(sentence: str) -> list[list[str]]:
    """The words of each clause, less its lead-in."""
    for mark in (",", ";", ":", " - ", "—", " and ", " but ", " so ", "，", "；", "："):
        sentence = sentence.replace(mark, "\n")
    found = []
    for clause in map(sentences.words, sentence.split("\n")):
        start = next((index for index, word in enumerate(clause) if word not in LEAD_INS), len(clause))
        if clause[start:]:
            found.append(clause[start:])
    return found


def find(sentence: str) -> dict[str, int]:
    """How many phrases of each cue the sentence holds. `action` counts clauses that open with such a verb."""
    spaced, unspaced = _load()
    words, openings = sentences.words(sentence), clauses(sentence)
    phrases = set(words)
    for length in (2, 3, 4):
        phrases.update(map(" ".join, zip(*(words[start:] for start in range(length)))))
    # A bare "no" is an answer; "no new files" is a rule.
    phrases.update(f"^{' '.join(c[:n])}" for c in openings for n in (1, 2, 3) if c != ["no"])
    hits = [cue for phrase in phrases & spaced.keys() for cue in spaced[phrase]]
    hits += ["action" for clause in openings if clause[0] in ACTIONS]
    if not sentence.isascii():
        marked = "".join(f"^{''.join(clause)}" for clause in openings)
        hits += [cue for phrase, cue in unspaced if phrase in marked]
    return {cue: hits.count(cue) for cue in hits}
