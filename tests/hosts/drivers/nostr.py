"""People who chat with signed events, for both hosts that speak Nostr."""

from interlock.nostr.event import tag_value
from interlock.nostr.tags import thread_of
from tests.hosts.drivers.base import Driver, Seen


class NostrDriver(Driver):
    """A subclass sets `channel` and `own_key`, and has `after_event` and `after_roster_change`."""

    async def add(self, person):
        await self.alice.add(self.channel, person.key)
        await self.after_roster_change(person, "member")

    async def remove(self, person):
        await self.alice.remove(self.channel, person.key)
        await self.after_roster_change(person, None)

    async def say(self, person, text, parent=None):
        thread = [["e", parent.id, "", "reply"]] if parent else []
        return await self.after_event(await person.say(self.channel, text, *thread))

    async def react(self, person, message, emoji):
        return await self.after_event(await person.react(message, emoji))

    async def edit(self, person, message, text):
        tags = [["h", self.channel], ["e", message.id]]
        await self.after_event(await person.send(40003, tags, text))

    async def delete(self, person, event):
        await self.after_event(await person.send(5, [["e", event.id]]))

    async def posts(self):
        return [
            Seen(each.id, each.content, thread_of(each)[1], _mentions(each))
            for each in await self.alice.read(self.channel, self.own_key)
        ]

    async def reactions(self):
        found = await self.alice.read(self.channel, self.own_key, 7)
        return [(tag_value(each.tags, "e"), each.content) for each in found]

    async def topic(self):
        [channel] = await self.alice.client.query({"kinds": [39000], "#d": [self.channel]})
        return tag_value(channel.tags, "topic")


def _mentions(event):
    # The built-in relay also names a workflow's owner, in a longer `p` tag.
    return [tag[1] for tag in event.tags if tag[0] == "p" and len(tag) == 2]
