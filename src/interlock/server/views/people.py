"""Communities, members, their secrets and what they did."""

from interlock.server.views.common import Json, iso
from interlock.store.audit import AuditRow
from interlock.store.communities import CommunityRow
from interlock.store.members import MemberRow
from interlock.store.secrets import SecretRow


def community(row: CommunityRow) -> Json:
    return {"id": row.id, "name": row.name, "host": row.host, "created_at": iso(row.created_at)}


def member(row: MemberRow) -> Json:
    return {"id": row.id, "name": row.name, "roles": row.roles}


def secret(row: SecretRow) -> Json:
    return {
        "name": row.name,
        "machine": row.machine or None,
        "hosts": row.hosts,
        "channels": row.channels,
        "setter": row.setter,
        "updated_at": iso(row.updated_at),
    }


def audit_entry(row: AuditRow) -> Json:
    return {
        "seq": row.seq,
        "at": iso(row.at),
        "actor": row.actor,
        "action": row.action,
        "subject": row.subject,
        "detail": row.detail,
    }
