"""Wrong on purpose: a handler that delivers an order which nobody has paid for."""


class DeliverUnpaid:
    event = "deliver"

    def __init__(self, send_licence):
        self.send_licence = send_licence

    def validate(self, context):
        return context.request == "deliver" and context.state == "initiated"

    def run(self, context):
        self.send_licence(context.id, context.idempotency_key)
