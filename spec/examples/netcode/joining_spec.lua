local Client = require("examples.netcode.client")
local Netcode = require("spec.fixtures.netcode")
local Protocol = require("examples.netcode.protocol")

local function ids(sim)
  local list = {}
  for index, character in ipairs(sim:getCharacters()) do
    list[index] = character.id
  end
  return list
end

describe("a client of the netcode example", function()
  it("joins a game that is under way, sees the others come and go, and frees its slot", function()
    local match = Netcode.match()
    local first = match:join(Netcode.BAD)
    match:step(250)
    local second = match:join(Netcode.BAD)
    match:step(30)
    assert.same({ 1, 2 }, { first.slot, second.slot })
    for _, sim in ipairs({ match.server.sim, first.sim, second.sim }) do
      assert.same({ "player01", "player02" }, ids(sim))
    end
    assert.same({ 0, 0 }, { first.stats.corrections, second.stats.corrections })

    first:leave()
    match:step(30)
    assert.same({ "ended", "the player has left" }, { first.status, first.reason })
    assert.same({ { "player02" }, { "player02" } }, { ids(match.server.sim), ids(second.sim) })
    assert.equal(1, match:join().slot)
  end)

  it("is turned away from a full server", function()
    local match = Netcode.match(1)
    match:join()
    local late = match:add(Netcode.BAD)
    match:step(60)
    assert.same({ "ended", "the server is full" }, { late.status, late.reason })
    assert.same({ "player01" }, ids(match.server.sim))
  end)

  it("gives up after five seconds of silence, as the server does", function()
    local match, conditions = Netcode.match(), {}
    local client = match:join(conditions)
    conditions.loss = 1
    match:step(290)
    assert.same({ "playing", { "player01" } }, { client.status, ids(match.server.sim) })
    match:step(20)
    assert.same({ "the server does not answer", {} }, { client.reason, ids(match.server.sim) })
    assert.equal(1, match.server.stats.timedOut)
  end)

  it("is told when the server no longer hears it, and when the server closes", function()
    local match = Netcode.match()
    local unheard, other = match:join(), match:join()
    function match.tamper(_, address, toServer)
      return toServer and address == unheard.link.socket.address and {} or nil
    end
    match:step(310)
    match.server:close()
    other:update(Netcode.FRAME)
    assert.same({ "the server stopped hearing this client", "the server has closed" }, { unheard.reason, other.reason })
  end)

  it("gives up on a server that is not there", function()
    local client = Client.new(Netcode.match():link())
    for _ = 1, 6 do
      client:update(1)
    end
    assert.same({ "ended", "the server does not answer" }, { client.status, client.reason })
  end)

  it("does not come back when the packets of its visit are repeated", function()
    local match, sent = Netcode.match(), {}
    function match.tamper(packet, _, toServer)
      sent[#sent + 1] = toServer and packet or nil
    end
    local client = match:join()
    local visit = { table.unpack(sent) }
    client:leave()
    match:step()
    for _, packet in ipairs(visit) do
      match:inject(packet, client.link.socket.address)
    end
    match:step(2)
    assert.same({ 1, {} }, { match.server.stats.joined, ids(match.server.sim) })
  end)

  it("gets in once the invitations of a flood of hellos have run out", function()
    local match = Netcode.match()
    for stranger = 1, 3000 do
      match:inject("whatever" .. Protocol.encode("hello", {}), "stranger" .. stranger)
    end
    match:step(5)
    assert.same({ 1024, {} }, { match.server.invitationCount, ids(match.server.sim) })
    match:step(300)
    assert.equal(1, match:join().slot)
  end)
end)
