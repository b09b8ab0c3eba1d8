"""Templates: Buzz's placeholders, with each value escaped for the place that it goes to."""

from interlock.definition.template.errors import MissingValue, TemplateError
from interlock.definition.template.places import Place, encoded_forms
from interlock.definition.template.structured import JsonTemplate
from interlock.definition.template.text import Placeholder, Template

__all__ = [
    "JsonTemplate",
    "MissingValue",
    "Place",
    "Placeholder",
    "Template",
    "TemplateError",
    "encoded_forms",
]
