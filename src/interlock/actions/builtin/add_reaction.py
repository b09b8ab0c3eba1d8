from interlock.actions.base import InsideAction, Result, StepContext
from interlock.definition.diagnostics import Finding, Findings
from interlock.definition.fields import ActionSpec, Traits
from interlock.definition.shared_fields import name_field
from interlock.definition.sites import ArgsSite
from interlock.errors import Invalid


def _check(site: ArgsSite) -> Findings:
    trigger = site.position.names.trigger
    if trigger and not trigger.has_message and "message" not in site.written:
        message = f"a {trigger.name} trigger has no message to react to"
        yield Finding(site.span("action"), "no-message", message, 'name one with "message"')


class AddReaction(InsideAction):
    spec = ActionSpec(
        "add_reaction",
        "React to a message.",
        {
            "emoji": name_field("An emoji, by name or glyph.", required=True),
            "message": name_field("A message's id; default: the triggering message."),
        },
        outputs=("added", "status", "response", "event_id"),
        traits=Traits(
            content_field="emoji", is_published=True, target_field="message", check=_check
        ),
    )

    async def run(self, step: StepContext) -> Result:
        message_id = step.args["message"] or step.trigger_message
        if not message_id:
            raise Invalid(
                "no message set this run off, so name the one to react to with `message`",
                code="no_message",
            )
        reaction = await step.react(await step.find_message(message_id), step.args["emoji"])
        # `status` and `response` are there because workflows written for Buzz may read them.
        response = {"id": reaction.id, "emoji": reaction.content}
        return {"added": True, "status": 200, "response": response, "event_id": reaction.id}
