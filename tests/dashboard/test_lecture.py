"""Making a lecture in the page, and following one."""

import gc
import html
import json
import re
import tomllib
import weakref

import pytest

from prml5.state.lecture_links import pack
from prml5.state.lectures import with_lecture
from prml5.state.links import write_link
from prml5.state.typeset import typeset
from tests.support import LIBRARY, TABLE

WEEK = """title = "Week 9"
[[preset]]
base = "regression/three-units"
name = "gap"
title = "Mine"
section = "9.1"
equation = 'a = \\beta'
controls = ["noise"]
notes = "Pause here."
step = 3
fragment = "add=0.5,1"
try = [{ text = "More", set = { points = 40 }, question = "And now?", watch = "test_rms" }]
[[preset]]
base = "text"
title = "Why"
caption = '''
Because $\\alpha$ <b>is</b> small.
- One
'''
"""
LINK = f"?demo=lecture#lecture={pack(WEEK, '')}"
FIT = "demo=regression&preset=three-units"


class Author:
    def __init__(self, visitor):
        self.visitor = visitor
        self.editor = visitor.tell("lecture", add=False).page.maker.editor

    def add(self, link):
        self.visitor.follow(link).tell("lecture", add=True)
        return self

    def press(self, *keys):
        editor = self.editor
        for key in keys:
            for group in (
                editor.arranging,
                editor.panes,
                editor.whole,
                editor.sharing,
                editor.forms["Questions"].buttons,
            ):
                group.press(key)
            self.visitor.settle()
        return self

    def write(self, **values):
        for name, value in values.items():
            widget = self.editor.forms[self.editor.pane].widgets[name]
            setattr(widget, "value_input" if "value_input" in widget.param else "value", value)
            self.visitor.settle()
        return self

    def saved(self):
        return tomllib.loads(self.press("save").visitor.sent[-1]["save"]["text"])["preset"]

    @property
    def titles(self):
        return [*self.editor.list.options]


@pytest.fixture
def author(visit):
    return Author(visit("?"))


def test_a_lecture_is_written_in_the_editor_and_opens_from_its_link_and_its_file(author, visit, tmp_path):
    author.add(f"{FIT}&noise=0.1#add=0.5,1").write(title="First", caption=r"See $\lambda$.", notes="Slowly.")
    made = author.visitor.numbers
    author.press("Reveals").write(test_rms="Reveal 1", caption="Reveal 2", data="Hidden")
    author.press("Questions", "add-question").write(question="And now?", watch="test_rms", set="points = 40")
    author.press("text").write(title="Before").press("up", "copy")
    link = author.visitor.sent[-1]["copy"]
    assert "speaker’s notes" in author.visitor.text("notices")

    author.visitor.tell("lecture", add=False)
    (path := tmp_path / "week.toml").write_text(author.press("save").visitor.sent[-1]["save"]["text"], "utf-8")
    for student in (visit(link), visit("demo=lecture", typeset(with_lecture(LIBRARY, path)))):
        assert student.text("heading") == "Before"
        preset = student.follow("?demo=lecture&preset=2").session.state.preset
        assert (preset.title, preset.notes, preset.hide) == ("First", "Slowly.", ("data",))
        assert preset.reveals == (("test_rms",), ("caption",)) and student.demo.readouts == made
        *kept, asked = preset.suggestions
        assert (asked.question, asked.watch, asked.settings) == ("And now?", "test_rms", {"points": 40})
        assert tuple(kept) == preset.built_on.suggestions

    author.press("copy-plain")
    assert not any(preset.notes for preset in visit(author.visitor.sent[-1]["copy"]).session.library.presets)


def test_no_slip_loses_anything_even_after_the_browser_is_closed(author, visit):
    author.add(FIT).write(title="A").add(FIT).write(title="B").press("remove")
    assert author.titles == ["1. A"] and author.press("undo").titles == ["1. A", "2. B"]
    assert author.press("up", "up").titles == ["1. B", "2. A"]
    assert [table["name"] for table in author.saved()] == ["three-units-2", "three-units"]
    author.editor.forms["Words"].widgets["notes"].value_input = "Half a wo"  # and no picture is asked for
    assert "Half a wo" in author.visitor.view.layout.draft
    author.press("new")

    later = Author(visit("?").tell("draft", stored=author.visitor.view.layout.draft))
    assert later.titles == [] and later.press("undo").titles == ["1. B", "2. A"]
    assert later.editor.forms["Words"].widgets["notes"].value == "Half a wo"


def test_a_mistake_is_kept_and_told_but_not_shared(author):
    author.add(FIT).press("Questions", "add-question").write(set="nois = 3").press("copy")
    assert "try.set.nois" in author.editor.status and not author.visitor.sent
    assert author.saved()[0]["try"][-1]["set"] == {"nois": "3"} and "will not open" in author.editor.status


def test_a_file_opens_without_touching_the_draft_unless_the_editor_is_open(author):
    visitor = author.add(FIT).visitor.tell("close").upload(WEEK, name="week.TOML")
    assert visitor.text("heading").startswith("Mine") and "#lecture=" in visitor.entry[0]
    assert len(Author(visitor).titles) == 1 and author.press("edit-open").titles == ["1. Mine", "2. Why"]
    author.write(title="Ours").visitor.tell("close")
    assert visitor.text("heading").startswith("Ours")

    visitor.tell("lecture", add=False).upload("[[preset]]\nbase = 1", name="bad.toml")
    assert "“bad.toml”, preset 1, key “base”" in author.editor.status and author.titles[0] == "1. Ours"
    assert visitor.upload(WEEK, name="week.toml") and author.titles[0] == "1. Mine"
    assert author.press("undo").titles[0] == "1. Ours"


def test_a_slide_takes_the_pages_state_and_keeps_its_words(author):
    author.add(FIT).write(caption="Mine").press("show").visitor.set(noise=0.1).tell("lecture", add=False)
    (table,) = author.press("update").saved()
    assert (table["caption"], table["settings"]["noise"]) == ("Mine", 0.1)


def test_things_to_try_stay_true_to_the_slide(author):
    base = author.visitor.follow(FIT).session.state.preset
    second = base.suggestions[1]
    author.visitor.press("try-0").tell("reply", text="skip").tell("lecture", add=True)
    assert [idea["text"] for idea in author.saved()[0]["try"]] == [idea.text for idea in base.suggestions[1:]]
    changed = author.press("Questions").write(set="points = 33").saved()[0]["try"][0]
    assert second.outcome and changed["text"] == second.text and not changed.keys() & {"outcome", "claim"}


def test_two_tabs_share_one_draft_and_a_browser_that_keeps_none_is_told(author, visit):
    other = Author(visit("?").tell("draft", stored=author.add(FIT).visitor.view.layout.draft)).add(FIT)
    author.visitor.tell("draft", stored=other.visitor.view.layout.draft)
    assert len(author.titles) == 2
    author.visitor.tell("draft", stored="[{")
    assert "damaged" in author.editor.status and len(author.titles) == 2
    author.visitor.tell("draft", stored="", can_store=False)
    assert "save it as a file" in author.editor.status


def test_a_slide_with_own_data_says_so_and_carries_them(author, visit):
    table = "x,t\n" + "".join(f"{x},{x % 4}\n" for x in range(12))
    visitor = author.visitor.follow("demo=bayes&preset=band").upload(table).use().set(hidden=2)
    visitor.press("pin").set(alpha=1.0).tell("lecture", add=True)
    assert "holds your data" in author.editor.status
    student = visit(author.press("copy").visitor.sent[-1]["copy"])
    assert student.numbers == visitor.numbers and "your data" in visitor.text("notices")

    # The pin chose its alpha, which the slide sets.
    assert student.session.state.preset.pin == "alpha:auto"
    plain_link = write_link(student.session.state.without_lecture(), include_data=True)
    assert plain_link == write_link(visitor.session.state, include_data=True)
    assert student.text("readouts") == visitor.text("readouts")
    assert tomllib.loads(student.save("preset"))["preset"][0]["pin"] == "alpha:auto"


def test_forgetting_data_tells_of_the_copy_in_the_draft(author):
    visitor = author.visitor.tell("close").follow(f"?{FIT}").use(TABLE)
    visitor.session.forget_data()
    assert visitor.settle().text("notices") == "Your data are forgotten."
    visitor.use(TABLE).tell("lecture", add=True).tell("close").session.forget_data()
    assert "except for the copy in your lecture’s draft" in visitor.settle().text("notices")


def test_exporting_a_slide_keeps_all_that_it_said(visit):
    (exported,) = tomllib.loads(visit(LINK).set(noise=0.1).scrub(3).save("preset"))["preset"]
    assert exported.pop("settings")["noise"] == 0.1 and exported == tomllib.loads(WEEK)["preset"][0]


def test_a_slides_points_and_step_are_its_own(visit):
    student = visit(LINK)
    opening = student.numbers
    assert "Your edits" not in student.text("notes") and student.press("undo").numbers == opening
    assert student.scrub(6).press("restore").session.step == 3
    assert "Your edits: 1 point placed." in student.add(0.2, 0).text("notes")
    assert student.press("undo").press("undo").session.state.edits.added == ((0.5, 1.0),)


def test_next_stops_at_the_end_and_text_stays_text(visit):
    student = visit(LINK)
    neighbours = student.view.layout.navigation["neighbours"]
    assert 'rel="next"' in neighbours and 'rel="prev"' not in neighbours
    layout = student.follow("?demo=lecture&preset=2").view.layout
    assert 'rel="next"' not in layout.navigation["neighbours"] and "#lecture=" in student.entry[0]
    assert student.text("caption") == "Because α <b>is</b> small.One" and '<span class="item">' in layout.caption
    assert "demo=lecture" not in student.follow("?demo=regression").view.layout.navigation["neighbours"]


def test_the_qr_code_of_a_slide_needs_no_lecture(visit):
    lecturer = visit(LINK).tell("screen", name="qr")
    link = html.unescape(re.search('data-link="(.*?)"', lecturer.view.layout.screen)[1])
    assert "lecture" not in link and visit(link).numbers == lecturer.numbers


def test_a_reload_keeps_the_lecture_and_what_was_done_on_its_other_slides(visit):
    student = visit(LINK).set(noise=0.1).follow("?demo=lecture&preset=2")
    kept = student.view.layout.kept
    other = f"?demo=lecture#lecture={pack(WEEK.replace('Mine', 'Theirs'), '')}"
    for link, changes in [(student.entry[0], {"noise": 0.1}), (other, {})]:
        reloaded = visit("?").tell("recall", datasets=[], **kept).open(link)
        assert reloaded.follow("?demo=lecture&preset=1").session.state.overrides == changes
    assert student.open(other).follow("?demo=lecture&preset=1").session.state.overrides == {}


def test_one_visitors_lecture_reaches_no_other_and_is_then_forgotten(visit):
    first = visit(LINK)
    assert "Week 9" in first.follow("?").view.layout.gallery
    second = visit("?demo=lecture&preset=gap")
    assert second.session.state.preset.demo != "lecture" and "has lost the part after" in second.text("notices")
    assert "Week 9" not in second.follow("?").view.layout.gallery + second.view.layout.navigation["demos"]
    slide = weakref.ref(first.session.library.presets[0])
    del first
    for preset in LIBRARY.presets[:5]:  # the last few pages' markup is kept
        second.open(f"?demo={preset.demo}&preset={preset.name}")
    gc.collect()
    assert slide() is None


def test_a_sites_own_lecture_is_still_reached_after_another(visit, tmp_path):
    (path := tmp_path / "own.toml").write_text('[[preset]]\nbase = "text"\ntitle = "Own"')
    student = visit(LINK, typeset(with_lecture(LIBRARY, path)))
    assert student.text("heading").startswith("Mine") and student.open("?demo=lecture").text("heading") == "Own"


def test_the_lecturers_data_do_not_displace_what_a_slide_was_made_with(author):
    visitor = author.add(FIT).visitor.tell("close")
    first = visitor.text("readouts")
    visitor.use(TABLE).add(3, 3).press("pin").set(hidden=2).scrub(4).tell("lecture", add=True)
    second = visitor.text("readouts")
    author.press("present")
    assert visitor.follow("?demo=lecture&preset=2").text("readouts") == second
    assert visitor.follow("?demo=lecture&preset=1").text("readouts") == first
    visitor.press("bring-back").follow("?demo=lecture&preset=2").follow("?demo=lecture&preset=1")
    assert visitor.session.state.private_data


def test_a_text_slide_has_nothing_to_pin_or_export(visit):
    lecturer = visit(LINK.replace("#", "&preset=2&pin=preset#"))
    assert "no result to pin" in lecturer.text("notices")
    assert lecturer.press("pin").session.state.pin is None and not lecturer.press("export").view.layout.dialog


def test_saved_weights_and_the_log_leave_the_lecture_out(visit, caplog):
    lecturer = visit(LINK)
    link = json.loads(lecturer.save("weights"))["link"]
    assert "lecture" not in link and visit(link).numbers == lecturer.numbers
    lecturer.view.also_show = lambda: 1 / 0
    lecturer.view.answer(1)
    assert "preset=gap" in caplog.text and "lecture=" not in caplog.text


def test_a_linked_lectures_equation_is_only_text_in_a_notebook(visit):
    lecture = WEEK.replace(r"a = \beta", r"\href{https://example.org}{\beta}")
    notebook = json.loads(visit(f"?demo=lecture#lecture={pack(lecture, '')}").save("notebook"))
    words = notebook["cells"][0]["source"]
    assert "β" in words and "href" not in words and "$" not in words


def test_new_words_keep_what_was_done_on_the_slide_behind_the_editor(author):
    visitor = author.add(FIT).press("show").visitor.add(0.5, 1).press("pin").set(hidden=2).scrub(4)
    readouts = visitor.text("readouts")
    visitor.tell("lecture", add=False)
    author.write(title="Better").visitor.tell("close")
    assert visitor.text("heading").startswith("Better") and visitor.text("readouts") == readouts
    assert not visitor.press("undo").session.state.edits


def test_the_overview_typesets_the_lectures_title(visit):
    lecture = pack(WEEK.replace("Week 9", "On $α$"), "")
    assert "On α" in visit(f"?demo=lecture#lecture={lecture}").tell("screen", name="overview").text("screen")
