"""The shop as Python handlers. Each is given the function that does its outside work."""

from pathlib import Path

from interlock import Machine, NothingHappened

ORDER = Machine.load(Path(__file__).parent / "workflows" / "order.yaml")


class CardDeclined(Exception):
    """What `charge` raises when the bank has said no."""


class Pay:
    event = "pay"

    def __init__(self, charge):
        self.charge = charge

    def validate(self, context):
        return context.request == "pay" and context.state == "initiated"

    def run(self, context):
        try:
            self.charge(context.id, context.idempotency_key)
        except CardDeclined as declined:
            # After any other error, such as a timeout, the card may have been charged.
            raise NothingHappened("the card was declined") from declined


class Deliver:
    event = "deliver"

    def __init__(self, send_licence):
        self.send_licence = send_licence

    def validate(self, context):
        return context.request == "deliver" and context.state == "paid"

    def run(self, context):
        self.send_licence(context.id, context.idempotency_key)


class Cancel:
    event = "cancel"

    def __init__(self, notify):
        self.notify = notify

    def validate(self, context):
        return context.request == "cancel" and context.state == "initiated"

    def run(self, context):
        self.notify(f"Order {context.id} is canceled")
