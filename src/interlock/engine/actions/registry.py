"""The built-in actions."""

from interlock.engine.actions.add_reaction import AddReaction
from interlock.engine.actions.call_webhook import CallWebhook
from interlock.engine.actions.delay import Delay
from interlock.engine.actions.request_approval import RequestApproval
from interlock.engine.actions.run_workflow import RunWorkflow
from interlock.engine.actions.send_dm import SendDirectMessage
from interlock.engine.actions.send_message import SendMessage
from interlock.engine.actions.set_channel_topic import SetChannelTopic
from interlock.engine.actions.set_values import SetValues
from interlock.engine.actions.stop import Stop
from interlock.engine.actions.transition import Transition
from interlock.engine.actions.wait_for import WaitFor
from interlock.engine.runs.action import Action, InsideAction

BUILT_IN: tuple[Action | InsideAction, ...] = (
    AddReaction(),
    CallWebhook(),
    Delay(),
    RequestApproval(),
    RunWorkflow(),
    SendDirectMessage(),
    SendMessage(),
    SetChannelTopic(),
    SetValues(),
    Stop(),
    Transition(),
    WaitFor(),
)
