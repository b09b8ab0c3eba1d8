import re

import pytest

from tests.docs.pages import PAGES, ROOT, name_of, prose_of


def links_in(page):
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_leads_to_a_file_and_its_heading(page):
    for path, anchor in links_in(page):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page_of_the_manual():
    listed = {ROOT / path for path, _ in links_in(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) <= listed
