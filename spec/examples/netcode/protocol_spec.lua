local Codec = require("examples.netcode.codec")
local Expect = require("spec.fixtures.expect")
local Game = require("examples.netcode.game")
local Link = require("examples.netcode.link")
local Protocol = require("examples.netcode.protocol")

local TOKEN, POINT = "12345678", { x = -31.7, y = 2.001, z = 100.3 }

local function copies(count, item)
  local list = {}
  for index = 1, count do
    list[index] = item
  end
  return list
end

local function crowdedScene()
  return {
    tick = 4000000000,
    players = copies(Game.MAX_PLAYERS, { slot = 64, position = POINT, facing = 359.9, height = 1.8 }),
    rockets = copies(200, { serial = 65535, position = { x = 500, y = -500, z = 0 } }),
    shots = copies(200, { shooter = 1, victim = 2, from = POINT, to = POINT }),
    blasts = copies(200, { position = POINT }),
  }
end

describe("the netcode example's protocol", function()
  local input = { stamp = 1, confirmed = 2, tick = 258, commands = { { input = "ab", viewDelay = 1.5 } } }
  local packet = TOKEN .. Protocol.encode("input", input)

  it("writes the most significant byte first, and reads a message back", function()
    assert.equal("\3\0\0\0\1\0\0\0\2\0\0\1\2\1\0\2ab\0\96", packet:sub(13))
    assert.same({ "input", input, TOKEN }, { Protocol.decode(packet) })
  end)

  it("fits the most crowded scene in a packet, rounded and clamped", function()
    local crowded = TOKEN .. Protocol.encode("scene", crowdedScene())
    Expect.atMost("bytes", #crowded, 1200)
    local _, scene = Protocol.decode(crowded)
    assert.same({ 4000000000, 64 }, { scene.tick, #scene.players })
    Expect.vector(scene.players[64].position, POINT, 0.002)
    Expect.near("facing", scene.players[64].facing, 359.9, 0.71)
    Expect.vector(scene.rockets[1].position, { x = 128, y = -128, z = 0 }, 0.004)
  end)

  it("refuses a packet that is cut, lengthened or has any bit after the token flipped", function()
    assert.is_nil((Protocol.decode(packet .. "\0")))
    for at = 1, #packet do
      assert.is_nil((Protocol.decode(packet:sub(1, at - 1))))
      for bit = 0, at > #TOKEN and 7 or -1 do
        local byte, unit = packet:byte(at), 2 ^ bit
        local flipped = string.char(byte % (2 * unit) >= unit and byte - unit or byte + unit)
        assert.is_nil((Protocol.decode(packet:sub(1, at - 1) .. flipped .. packet:sub(at + 1))))
      end
    end
  end)

  it("refuses nonsense under a right checksum", function()
    local function seal(body)
      local parts = { TOKEN }
      Codec.number(4).write(parts, Codec.checksum(body, 1))
      return table.concat(parts) .. body
    end
    local body = packet:sub(13)
    assert.equal(packet, seal(body))
    for _, bad in ipairs({ "", "\99", body:sub(1, -2), body .. "\0", body:sub(1, 13) .. "\255" .. ("\0"):rep(1020) }) do
      assert.is_nil((Protocol.decode(seal(bad))))
    end
  end)
end)

describe("the netcode example's link", function()
  --- Sends a packet each millisecond to a socket that echoes it, and returns the round trips in order of arrival.
  local function echo(conditions)
    local waiting, trips = {}, {}
    local link = Link.new({
      send = function(_, packet)
        table.insert(waiting, packet)
      end,
      receive = function()
        return table.remove(waiting, 1)
      end,
    }, conditions)
    for now = 1, 2300 do
      link:advance(0.001)
      if now <= 2000 then
        link:send(tostring(now))
      end
      for packet in link.receive, link do
        trips[#trips + 1] = { sent = tonumber(packet), took = now - tonumber(packet) }
      end
    end
    return trips
  end

  it("delays, reorders and loses packets in both directions, as its seed says", function()
    local conditions = { latency = 0.1, jitter = 0.02, loss = 0.1, seed = 7 }
    local trips, overtaken = echo(conditions), 0
    Expect.near("share that came back", #trips / 2000, 0.81, 0.03)
    for index, trip in ipairs(trips) do
      Expect.near("round trip", trip.took, 221, 21)
      overtaken = overtaken + (index > 1 and trip.sent < trips[index - 1].sent and 1 or 0)
    end
    Expect.atLeast("overtaken", overtaken, 100)
    assert.same(trips, echo(conditions))
    conditions.seed = 8
    assert.not_same(trips, echo(conditions))
  end)
end)
