from interlock.actions.base import InsideAction
from interlock.definition.checks.waits import require_entity
from interlock.definition.diagnostics import Findings
from interlock.definition.fields import ActionSpec, Field, Kind, Traits
from interlock.definition.shared_fields import DAY_SECONDS, names_field
from interlock.definition.sites import ArgsSite


def _check(site: ArgsSite) -> Findings:
    if "for" in site.written:
        yield from require_entity(site, "for", 'an approval with "for"')


class RequestApproval(InsideAction):
    spec = ActionSpec(
        "request_approval",
        "Wait until people approve or deny.",
        {
            "from": names_field("A member, role or key, `any`, or a list.", required=True),
            "message": Field(Kind.TEMPLATE, "The question.", required=True),
            "timeout": Field(Kind.DURATION, "When the request expires.", default=DAY_SECONDS),
            "quorum": Field(Kind.INTEGER, "How many must approve.", default=1, minimum=1),
            "allow_self": Field(Kind.BOOLEAN, "Whether who set the run off may approve it."),
            "remind": Field(
                Kind.DURATION, "How often to remind those who have not answered.", minimum=1
            ),
            "for": Field(Kind.TEXT, "The machine event that this approval is for."),
            "on_denied": Field(Kind.STEPS, "Steps to run if it is denied.", default=()),
            "on_timeout": Field(Kind.STEPS, "Steps to run if it expires.", default=()),
        },
        outputs=(
            "approved",
            "timed_out",
            "approver",
            "approver_name",
            "approvers",
            "note",
            "event_id",
            "approval_id",
        ),
        traits=Traits(
            waits=True,
            asks_approval=True,
            content_field="message",
            is_published=True,
            output_types={"approved": bool, "timed_out": bool},
            check=_check,
        ),
    )
