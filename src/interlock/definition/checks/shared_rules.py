"""Lists the rules that apply to machines and to workflows alike."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from interlock.definition.checks import fields, http, placeholders, secrets, unknown_names
from interlock.definition.diagnostics import Findings
from interlock.definition.sites import Sites

S = TypeVar("S")


def run(sites: Iterable[S], *rules: Callable[[S], Findings]) -> Findings:
    for site in sites:
        for rule in rules:
            yield from rule(site)


def check_values(sites: Sites) -> Findings:
    yield from run(
        sites.templates,
        secrets.check_secret_placeholders,
        unknown_names.check_placeholder_names,
        placeholders.check_placeholder_contents,
        placeholders.check_dollar_signs,
        placeholders.check_braces,
        placeholders.check_jinja_tags,
        placeholders.check_leading_equals_sign,
        placeholders.check_bare_name,
    )
    yield from run(
        sites.fields,
        fields.check_indented_condition,
        fields.check_json_text,
        fields.check_emoji,
        http.check_url,
        http.check_headers,
    )
    yield from run(sites.effects, http.check_effect, http.check_content_type)
