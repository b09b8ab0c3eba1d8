"""The errors of a template."""

from interlock.errors import Invalid


class TemplateError(Invalid):
    """A template cannot be rendered. The message never holds a value, which may be a secret."""

    code = "template_error"


class MissingValue(TemplateError):
    """A placeholder has no value, in a place that needs one."""

    code = "missing_value"
