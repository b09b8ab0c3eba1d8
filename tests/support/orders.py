"""An order machine and workflows over it."""

from interlock.definition.diagnostics import errors_in


def order_machine(on_deliver=""):
    return f"""
machine: order
initial: initiated
final: [delivered, canceled]
transitions:
  pay: {{from: initiated, to: paid}}
  cancel: {{from: initiated, to: canceled}}
  deliver: {{from: paid, to: delivered, {on_deliver}}}
"""


ORDER = order_machine()


def order_workflow(*steps, entity="", name="W"):
    return f"""
name: {name}
trigger: {{on: manual}}
inputs: {{order: {{type: string}}}}
entity: {{machine: order, id: '{{{{inputs.order}}}}', {entity}}}
steps: [{", ".join(steps)}]
"""


def codes(refusal):
    """The codes of the errors in a caught DefinitionError."""
    return [diagnostic.code for diagnostic in errors_in(refusal.value.diagnostics)]
