import asyncio

from hlaska_server.link.broker import embedded_broker

CONNECT = b"\x10\x0c\x00\x04MQTT\x04\x02\x00\x00\x00\x00"
RETAIN_A = b"\x31\x04\x00\x01ax"
SUBACK = b"\x90\x03\x00\x01\x00"


def test_clients_that_connect_while_others_subscribe_are_all_served():
    async def subscribe(port, topic, first=b"", after_turns=0):
        for _ in range(after_turns):
            await asyncio.sleep(0)
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(CONNECT + first + b"\x82\x06\x00\x01\x00\x01" + topic + b"\x00")
        await reader.readuntil(SUBACK)
        return writer

    async def run():
        async with embedded_broker() as url, asyncio.timeout(20):
            port = int(url.rpartition(":")[2])
            writers = [await subscribe(port, b"a", RETAIN_A)]
            crowd = [subscribe(port, bytes([98 + n]), after_turns=3 * n) for n in range(20)]
            for writer in writers + await asyncio.gather(*crowd):
                writer.close()

    asyncio.run(run())
