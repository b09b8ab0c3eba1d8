"""Who the tables speak of. They concern one private channel, and one workflow in it."""

# Community roles and the role in the channel. The operator is an admin and a keeper already.
ENROLLED = {
    "keeper": (["keeper"], None),
    "admin": (["admin"], None),
    "owner": ([], "owner"),
    "channel admin": ([], "admin"),
    "member": ([], "member"),
    "author": ([], "member"),  # owns the workflow and the secret
    "approver": (["approvers"], None),
    "outsider": ([], None),  # has left the channel
    "removed": (["admin", "keeper"], "owner"),  # has been removed from the community
}

NO_ONE = frozenset()
OPERATOR = frozenset({"operator"})
AUTHOR = frozenset({"author"})
APPROVER = frozenset({"approver"})
ADMINS = OPERATOR | {"admin"}
KEEPERS = OPERATOR | {"keeper"}
RUN_CHANNEL = frozenset({"owner", "channel admin"})
JOINED = RUN_CHANNEL | AUTHOR | {"member"}
# Community admins read and manage every channel, but save workflows only where they have joined.
MANAGERS = RUN_CHANNEL | ADMINS
READERS = JOINED | ADMINS
MEMBERS = READERS | KEEPERS | APPROVER | {"outsider"}
# "nobody" shows no credential, "stranger" an unknown one, and "foreigner" is an admin and a
# keeper of another community.
UNKNOWN = frozenset({"removed", "nobody", "stranger"})
EVERYONE = MEMBERS | UNKNOWN | {"foreigner"}
