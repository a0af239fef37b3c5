"""An old Chromebook on bad Wi-Fi."""

CPU_SLOWDOWN = 6
BYTES_PER_SECOND = 400_000 // 8
LATENCY_MS = 100


def slow_down(page):
    link = page.context.new_cdp_session(page)
    link.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    link.send("Network.enable")
    go_offline(link, False)
    return link


def go_offline(link, is_offline):
    speeds = dict.fromkeys(("downloadThroughput", "uploadThroughput"), BYTES_PER_SECOND)
    conditions = {"offline": is_offline, "latency": LATENCY_MS} | speeds
    link.send("Network.emulateNetworkConditions", conditions)
