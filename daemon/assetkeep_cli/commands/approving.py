"""Keeping an eye on assistants."""

import time

import click

from assetkeep_cli.asking import ask
from assetkeep_cli.output import Row, json_option, local_time, report, report_list
from assetkeep_shared.operations.importing import AnswerApproval, Approval, ListApprovals
from assetkeep_shared.operations.running import ActivityEntry, ListActivity
from assetkeep_shared.text import byte_size


@click.command()
@json_option
def approvals(as_json: bool) -> None:
    """List the imports that wait for your answer."""

    def row(asked: Approval) -> Row:
        over = "" if asked.counted_all else "over "
        sizes = f"{over}{asked.file_count:,}", asked.package_count, over + byte_size(asked.total_size)
        left = f"{max(0, asked.expires_at - time.time()):.0f} s"
        return asked.id, asked.client, *sizes, left, asked.target_bundle or "top level", asked.path

    headings = "ID>, CLIENT, FILES>, PACKAGES>, SIZE>, LEFT>, INTO, PATH"
    report_list(ask(ListApprovals).items, as_json, headings, row, "No import is waiting for an answer.")


@click.command()
@click.argument("id", type=int)
@json_option
def approve(id: int, as_json: bool) -> None:
    """Allow an import that an assistant asked for."""
    report(ask(AnswerApproval, id=id, allow=True), as_json, f"Allowed import {id}.")


@click.command()
@click.argument("id", type=int)
@json_option
def deny(id: int, as_json: bool) -> None:
    """Refuse an import that an assistant asked for."""
    report(ask(AnswerApproval, id=id, allow=False), as_json, f"Denied import {id}.")


@click.command()
@click.option("--limit", type=int, help="How many to show: 40 unless told, or all with --json.")
@json_option
def activity(limit: int | None, as_json: bool) -> None:
    """List what assistants asked for, refused calls too, newest first."""

    def row(call: ActivityEntry) -> Row:
        return local_time(call.time), call.client, call.tool, "ok" if call.ok else "refused", call.summary

    calls = ask(ListActivity, limit=40 if limit is None and not as_json else limit).items
    report_list(calls, as_json, "TIME, CLIENT, TOOL, RESULT, SUMMARY", row, "No assistant has called yet.")
