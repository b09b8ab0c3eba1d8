"""The topics that listeners subscribe to. They are stored, so their texts never change."""


def chat_topic(on: str, channel: str) -> str:
    return f"{on}/{channel}"


def webhook_topic(run: str) -> str:
    return f"webhook/{run}"


def entity_topic(machine: str, entity: str) -> str:
    return f"entity_changed/{machine}/{entity}"


def entity_free_topic(machine: str, entity: str) -> str:
    return f"entity_free/{machine}/{entity}"


def waitlist_topic(machine: str, entity: str) -> str:
    return f"entity_line/{machine}/{entity}"
