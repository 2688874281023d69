local Client = require("examples.netcode.client")
local Expect = require("spec.fixtures.expect")
local Game = require("examples.netcode.game")
local Netcode = require("spec.fixtures.netcode")
local Protocol = require("examples.netcode.protocol")
local newRandom = require("examples.netcode.random")

local SEEDS = tonumber(os.getenv("SOAK_SEEDS") or 1)

describe("prediction in the netcode example", function()
  for seed = 1, SEEDS do
    it("is corrected once for each knock and never else, on the ferry over a bad link, seed " .. seed, function()
      local match = Netcode.match()
      local client, bot = match:add({ latency = 0.1, jitter = 0.02, loss = 0.1, seed = seed }, "apart")
      match:step(1000)
      Expect.atLeast("ticks carried", bot.stats.ticksCarried, 100)
      Expect.atLeast("jumps and crouches", math.min(bot.stats.jumps, bot.stats.crouches), 2)
      Expect.atLeast("knocks", client.stats.knocks, 2)
      Expect.atLeast("updates lost", client.stats.updatesLost, 10)
      assert.same({ client.stats.knocks, 0 }, { client.stats.corrections, client.stats.surprises })
      assert.equal(0, match.server.stats.missedCommands)
    end)
  end

  it("notices a difference of a micrometre, and a tuning that differs", function()
    local match = Netcode.match()
    local client, player = match:join(Netcode.BAD)
    player.hero:move({ x = 1e-6, y = 0, z = 0 })
    match:step(40)
    assert.equal(1, client.stats.surprises)
    client.hero:setTuning({ walkSpeed = 5.01 })
    client.hero.input:setMove(0, 1)
    match:step(60)
    Expect.atLeast("corrections", client.stats.surprises, 8)
  end)

  it("eases a correction, and loses no input of the frames between ticks", function()
    local match = Netcode.match()
    local client = Client.new(match:link(Netcode.BAD))
    local turns, largestStep, drawn = 0, 0, nil
    for frame = 1, 480 do
      if frame % 4 == 0 then
        match.server:tick()
      end
      if frame == 240 then
        match.server.players.player01:knock({ x = 8, y = 0, z = 0 })
      end
      if client.hero then
        client.hero.input:look(0.25, 0)
        turns = turns + 1
      end
      client:update(Netcode.FRAME / 4)
      if client.hero then
        local x = client.hero:renderPosition().x
        largestStep, drawn = math.max(largestStep, math.abs(x - (drawn or x))), x
      end
    end
    assert.equal(1, client.stats.corrections)
    Expect.near("yaw", client.hero.yaw, turns * 0.25, 0.02)
    Expect.atLeast("the way that it was thrown", drawn - Game.spawnPoint(1).x, 0.8)
    Expect.atMost("the largest step of a frame", largestStep, 0.2)
  end)

  it("sends differences once a state is confirmed, and a whole one after an outage", function()
    local match, states, cut = Netcode.match(), {}, false
    local client = match:join(nil, "apart")
    function match.tamper(packet, _, toServer)
      local kind, message = Protocol.decode(packet)
      states[#states + 1] = kind == "state" and message or nil
      return cut and not toServer and {} or nil
    end
    match:step(60)
    local bytes = 0
    for _, state in ipairs(states) do
      bytes = bytes + #state.bytes
    end
    Expect.atMost("bytes of a difference", bytes / #states, 128)
    cut = true
    match:step(200)
    assert.equal(0, states[#states].base)
    cut = false
    match:step(60)
    local before = client.stats.corrections
    match:step(60)
    assert.same({ "playing", before }, { client.status, client.stats.corrections })
    Expect.atMost("ticks since a state was confirmed", match.server.sim.ticks - client.prediction.confirmed, 3)
  end)
end)

describe("a client's clock in the netcode example", function()
  local function lead(match, client)
    return client.prediction:tick() - match.server.sim.ticks
  end

  it("keeps just ahead of the server as the latency rises and falls", function()
    local match, conditions = Netcode.match(), {}
    local client = match:join(conditions)
    for _, latency in ipairs({ 0.045, 0.395, 0.095 }) do
      conditions.latency = latency
      match:step(330)
      local missed = match.server.stats.missedCommands
      match:step(30)
      assert.equal(missed, match.server.stats.missedCommands)
      Expect.near("ticks ahead", lead(match, client), latency * 60 + Protocol.MARGIN + 1, 1.5)
      Expect.near("round trip", client.roundTrip, 2 * latency, 0.02)
    end
  end)

  for _, frames in ipairs({ { "2% fast", 1, 1.02 }, { "2% slow", 1, 0.98 }, { "at 20 frames a second", 3, 1 } }) do
    it("loses no command when it runs " .. frames[1], function()
      local match = Netcode.match()
      local client = Client.new(match:link({ latency = 0.05 }))
      match:step(600, function(tick)
        if tick % frames[2] == 0 then
          client:update(Netcode.FRAME * frames[2] * frames[3])
        end
      end)
      assert.same({ 0, 0 }, { match.server.stats.missedCommands, client.stats.corrections })
      Expect.near("ticks ahead", lead(match, client), 9, 5)
    end)
  end

  it("catches up after a frame of a second", function()
    local match = Netcode.match()
    local client = match:join({ latency = 0.05 })
    for _ = 1, 60 do
      match.server:tick()
    end
    client:update(1)
    match:step(15)
    local missed = match.server.stats.missedCommands
    match:step(60)
    assert.equal(missed, match.server.stats.missedCommands)
    Expect.atMost("ticks ahead", lead(match, client), 20)
  end)
end)

describe("the netcode example's server", function()
  local function play(tamper)
    local match = Netcode.match()
    match.tamper = tamper
    local first, second = match:add({ latency = 0.05 }, "apart"), match:add({ latency = 0.05 }, "apart")
    match:step(120)
    return { match.server.sim:hash(), first.sim:hash(), second.sim:hash(), first.stats.corrections }
  end

  it("and its clients play the same game among short, damaged, repeated, late and foreign packets", function()
    local random, earlier = newRandom(1), {}
    local function pick(count)
      return math.ceil(random() * count)
    end
    local tampered = play(function(packet, address, toServer)
      local at, key = pick(#packet), address .. tostring(toServer)
      local damaged = packet:sub(1, at - 1) .. string.char((packet:byte(at) + pick(255)) % 256) .. packet:sub(at + 1)
      earlier[key] = earlier[key] or {}
      table.insert(earlier[key], packet)
      local late, foreign = earlier[key][pick(#earlier[key])], "stranger" .. Protocol.encode("goodbye", { reason = 0 })
      return { packet:sub(1, at - 1), damaged, foreign, ("?"):rep(pick(1500)), packet, packet, late }
    end)
    assert.same(play(), tampered)
  end)

  --- An input with a command for each of the next ticks.
  local function forge(match, token, bytes, ahead)
    local commands = {}
    for index = 1, Protocol.REDUNDANCY do
      commands[index] = { input = bytes, viewDelay = 0 }
    end
    local tick = match.server.sim.ticks + (ahead or Protocol.REDUNDANCY)
    return token .. Protocol.encode("input", { stamp = tick + 1000, confirmed = 1, tick = tick, commands = commands })
  end

  --- Takes over from a client, and returns a command that walks forward.
  local function takeOver(match, client)
    match.peers = {}
    match:step(20)
    client.hero.input:setMove(0, 1)
    return client.hero.input:capture()
  end

  it("moves a client no faster for a flood of commands, and keeps few of them", function()
    local match = Netcode.match()
    local client, player = match:join()
    local forward = takeOver(match, client)
    match:step(30, function()
      for ahead = 12, 240, 12 do
        match:inject(forge(match, client.token, forward, ahead), player.address)
      end
    end)
    Expect.near("metres in half a second", Game.spawnPoint(1).z - player.hero.position.z, 2.5, 0.01)
    assert.is_nil(player.commands[match.server.sim.ticks + Protocol.HISTORY + 1])
  end)

  it("lets nobody act for another, with only its address or only its token", function()
    local match = Netcode.match()
    local victim, player = match:join()
    local other, otherPlayer = match:join()
    local forward = takeOver(match, other)
    for _, claim in ipairs({ { victim.token, otherPlayer.address }, { other.token, player.address } }) do
      match:inject(forge(match, claim[1], forward), claim[2])
      match:inject(claim[1] .. Protocol.encode("goodbye", { reason = Protocol.LEFT }), claim[2])
    end
    match:step(10)
    assert.equal(2, #match.server:getPlayers())
    Expect.vector(player.hero.position, Game.spawnPoint(1))
    Expect.vector(otherPlayer.hero.position, Game.spawnPoint(2))
  end)

  it("takes a command that makes no sense as a missing one", function()
    local match = Netcode.match()
    local client, player = match:join()
    takeOver(match, client)
    local missed = match.server.stats.missedCommands
    match:inject(forge(match, client.token, "nonsense"), player.address)
    match:step(5)
    assert.equal(missed + 5, match.server.stats.missedCommands)
    Expect.vector(player.hero.position, Game.spawnPoint(1))
  end)
end)
