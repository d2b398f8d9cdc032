import queue

from assetkeep_shared.client import Client
from assetkeep_shared.following import follow


def test_each_outage_is_told_once_and_stopping_is_the_end(daemon):
    heard = queue.Queue()

    def next_after(kind):
        while (found := heard.get(timeout=60)) == kind:
            pass
        return found

    follow(Client(daemon.home), lambda event: heard.put(event.kind), lambda: heard.put("lost"))
    assert heard.get(timeout=60) == "state"
    daemon.kill()
    assert next_after("state") == "lost"
    daemon.start()
    assert heard.get(timeout=60) == "state"
    daemon.stop()
    assert next_after("state") == "stopping"
