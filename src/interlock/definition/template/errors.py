"""How a template fails."""

from interlock.errors import Invalid


class TemplateError(Invalid):
    """A template cannot be rendered. The message never holds a value, which may be a secret."""

    code = "template_error"


class MissingValue(TemplateError):
    """Something that is needed has no value."""

    code = "missing_value"
