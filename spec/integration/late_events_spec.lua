local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Random = require("spec.fuzz.random")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local vector = Character.vector

local SEEDS = tonumber(os.getenv("SOAK_SEEDS") or 1)
local OUTSIDE, INSIDE, AT_WALL = vector(0, 0, 0), vector(5, 0, 0), vector(-5, 0, 0)
local PAIRS = { "entered", "exited", "touched", "untouched" }

local function newHero()
  local world = Worlds.of({ Bodies.floor(), Bodies.sensor("pool", { 3, -1, -2 }, { 7, 3, 2 }) })
  local hero = cc.Simulation.new({ world = world, rewind = 1 }):spawn({ id = "hero" })
  world:add(Bodies.block("wall", { -9, 0, -2 }, { AT_WALL.x - hero.radius - 0.002, 3, 2 }))
  return hero
end

--- The two ways to correct a character: what each saves, and how it loads that and replays.
local WAYS = {
  ["a restore"] = {
    save = function(hero)
      return hero.sim:snapshot()
    end,
    replay = function(hero, saved, ticks, prepare)
      hero.sim:restore(saved)
      hero.sim:resimulate(ticks, prepare)
    end,
  },
  ["a loaded state"] = {
    save = function(hero)
      return hero:saveState()
    end,
    replay = function(hero, saved, ticks, prepare)
      hero:loadState(saved)
      hero:resimulate(ticks, prepare)
    end,
  },
}

--- A script says, by tick, where the hero is put or which event it raises.
local function act(hero, deed)
  if type(deed) == "table" then
    hero:teleport(deed)
  elseif deed == "jump" then
    hero.input:press("jump")
  elseif deed then
    hero:emit("stepped", { id = deed })
  end
end

local Client = {}
Client.__index = Client

function Client.new(way, names)
  local self = setmetatable({ way = way, hero = newHero(), heard = {}, events = {} }, Client)
  self.sim = self.hero.sim
  for _, name in ipairs(names or { "jumped", "stepped", table.unpack(PAIRS) }) do
    self.sim:on(name, function(event)
      if event.id ~= "floor" then
        table.insert(self.events, event)
        table.insert(self.heard, ("%s %d%s"):format(name, event.tick, event.late and " late" or ""))
      end
    end)
  end
  return self
end

function Client:runTo(last, script)
  while self.sim.ticks < last do
    act(self.hero, script and script[self.sim.ticks + 1])
    self.sim:tick()
  end
  return self
end

--- Takes a server's state after `tick` of the script, and replays the rest of that up to the present.
function Client:correct(tick, script)
  local server = Client.new(self.way):runTo(tick, script)
  self.way.replay(self.hero, self.way.save(server.hero), self.sim.ticks - tick, function(replayed)
    act(self.hero, script[replayed])
  end)
  return self
end

for name, way in pairs(WAYS) do
  describe("after a replay from " .. name .. ", listeners", function()
    local client

    before_each(function()
      client = Client.new(way)
    end)

    it("hear what was new in it: once, in order, and before the next tick's own events", function()
      client:runTo(10):correct(2, { [4] = INSIDE, [6] = "jump" })
      assert.same({}, client.heard)
      client:runTo(14, { [11] = "stair" })
      assert.same({ "entered 4 late", "jumped 6 late", "stepped 11" }, client.heard)
      assert.same({ client.hero, "ground" }, { client.events[2].character, client.events[2].kind })
    end)

    it("hear nothing of one that changes nothing", function()
      local script = { [3] = INSIDE, [4] = AT_WALL, [6] = OUTSIDE, [7] = "jump" }
      local heard = Tables.with({}, client:runTo(10, script).heard)
      client.sim:on("touched", function()
        error("a touch was repeated")
      end)
      for tick = 1, 9 do
        client:correct(tick, script):runTo(10 + tick)
      end
      assert.same({ 5, heard }, { #heard, client.heard })
    end)

    it("do not hear again what they heard at another tick of it, but do with another id", function()
      client:runTo(10, { [5] = "a" }):correct(2, { [3] = "a", [4] = "b", [7] = "a", [8] = "b" }):runTo(11)
      assert.same({ "stepped 5", "stepped 4 late", "stepped 8 late" }, client.heard)
    end)

    it("hear what they had heard only before it", function()
      client:runTo(10, { [2] = "a" }):correct(2, { [2] = "a", [5] = "a" }):runTo(11)
      assert.same({ "stepped 2", "stepped 5 late" }, client.heard)
    end)

    it("hear no event twice through overlapping corrections", function()
      client:runTo(10, { [4] = "a" })
      for tick = 2, 12 do
        client:correct(tick, { [8] = "a", [9] = "jump" }):runTo(tick + 9)
      end
      assert.same({ "stepped 4", "jumped 9 late" }, client.heard)
    end)

    it("do not hear what a second correction takes back, and do hear what it does not reach", function()
      client:runTo(10):correct(2, { [3] = "a", [6] = "jump", [7] = INSIDE }):correct(4, { [3] = "a" }):runTo(11)
      assert.same({ "stepped 3 late" }, client.heard)
    end)

    it("hear of an entry and a touch that lie before it", function()
      client:runTo(10):correct(5, { [2] = INSIDE }):runTo(12, { [12] = OUTSIDE })
      client:correct(11, { [2] = AT_WALL }):runTo(15, { [14] = OUTSIDE })
      assert.same({ "entered 5 late", "exited 12" }, { client.heard[1], client.heard[2] })
      assert.same({ "touched", "untouched 14", 4 }, { client.events[3].name, client.heard[4], #client.heard })
      Expect.vector(client.events[3].normal, vector(1, 0, 0), 1e-6)
    end)

    it("hear a whole visit whose entry lies before it", function()
      client:runTo(10):correct(5, { [2] = INSIDE, [7] = OUTSIDE }):runTo(11)
      assert.same({ "entered 5 late", "exited 7 late" }, client.heard)
    end)

    it("hear one exit, where a visit that they had heard of becomes two", function()
      client:runTo(10, { [4] = INSIDE }):correct(2, { [4] = INSIDE, [5] = OUTSIDE, [6] = INSIDE, [7] = OUTSIDE })
      assert.same({ "entered 4", "exited 5 late" }, client:runTo(11).heard)
    end)

    it("hear the end of an entry and a touch that it takes back", function()
      client:runTo(10, { [5] = INSIDE }):correct(2, {}):runTo(20, { [15] = AT_WALL }):correct(12, {}):runTo(21)
      assert.same({ "entered 5", "exited 2 late", "touched 15", "untouched 12 late" }, client.heard)
    end)

    it("do not hear again an entry that it moves, even into the next tick", function()
      client:runTo(10, { [5] = INSIDE }):correct(6, { [8] = INSIDE }):runTo(12)
      client:correct(9, {}):runTo(14, { [13] = INSIDE })
      assert.same({ "entered 5" }, client.heard)
    end)

    it("hear where the character is even if it has no ticks", function()
      client:runTo(10):correct(10, { [2] = INSIDE }):runTo(12, { [12] = OUTSIDE })
      assert.same({ "entered 10 late", "exited 12" }, client.heard)
    end)

    it("wait for an unmuted tick, and never hear what was muted on purpose", function()
      client.sim.muted = true
      client:runTo(10, { [5] = "a" }).sim.muted = false
      client:runTo(11):correct(2, { [5] = "a", [6] = "b" }).sim.muted = true
      client:runTo(13, { [12] = "c" }).sim.muted = false
      assert.same({ "stepped 6 late" }, client:runTo(15).heard)
    end)

    it("hear nothing more of a character that has gone", function()
      client:runTo(10):correct(2, { [4] = INSIDE }).sim:despawn("hero")
      client.sim:spawn({ id = "hero", position = INSIDE })
      assert.same({ "entered 11" }, client:runTo(12).heard)
    end)

    it("leave no trace in a hash, a snapshot or a prediction", function()
      local script = { [4] = "jump" }
      local server = Client.new(way):runTo(10, script)
      client:runTo(10):correct(2, script).hero:predict(1, { move = { 1, 0 } })
      assert.equal(server.sim:hash(), client.sim:hash())
      assert.equal(server.hero:saveState(), client.hero:saveState())
      assert.same({ "jumped 4 late" }, client:runTo(11).heard)
    end)

    it("always hear pairs take turns, and end up right", function()
      for seed = 1, SEEDS do
        local random, server, saved, told = Random.new(seed), Client.new(way), {}, {}
        local places = { OUTSIDE, INSIDE, AT_WALL, "jump" }
        local function stray(hero)
          act(hero, random:chance(0.25) and random:pick(places) or nil)
        end
        client = Client.new(way, {})
        for place, event in ipairs(PAIRS) do
          client.sim:on(event, function(heard)
            assert((told[heard.id] or false) == (place % 2 == 0), event .. " out of turn")
            assert(event ~= "touched" or heard.normal and heard.point)
            told[heard.id] = place % 2 == 1 or nil
          end)
        end
        for tick = 1, 300 do
          for _, peer in ipairs({ server, client }) do
            stray(peer.hero)
            peer.sim:tick()
          end
          assert((told.pool or false) == (client.hero.state.volumes ~= nil))
          for _, hit in ipairs(client.hero:getContacts()) do
            assert(told[hit.id], "a contact went unheard")
          end
          saved[tick] = way.save(server.hero)
          for _ = 1, tick > 8 and random:integer(0, 2) or 0 do
            local ticks = random:integer(0, 8)
            way.replay(client.hero, saved[tick - ticks], ticks, function()
              stray(client.hero)
            end)
          end
        end
      end
    end)
  end)
end

describe("the events of a corrected past", function()
  local client, sim

  before_each(function()
    client = Client.new(WAYS["a restore"]):runTo(2)
    sim = client.sim
  end)

  it("come from ticks that the game mutes itself", function()
    local snapshot = sim:snapshot()
    client:runTo(10).sim:restore(snapshot)
    sim.muted = true
    client:runTo(10, { [4] = "jump" }).sim.muted = false
    assert.same({ "jumped 4 late" }, client:runTo(11).heard)
  end)

  it("do not come from a saved game that is only restored", function()
    local outside = sim:snapshot()
    local inside = client:runTo(10, { [5] = INSIDE }).sim:snapshot()
    sim:restore(outside)
    client:runTo(10, { [6] = INSIDE }).sim:restore(outside)
    client:runTo(3).sim:restore(inside)
    assert.same({ "entered 5", "entered 6" }, client:runTo(12).heard)
  end)

  it("do not come from a look ahead that is taken back", function()
    local now = sim:snapshot()
    for _, deed in ipairs({ "jump", INSIDE }) do
      act(client.hero, deed)
      sim:resimulate(5)
      sim:restore(now)
    end
    assert.same({}, client:runTo(10).heard)
  end)

  it("are not repeated for a character that is revived, or that the replay spawns again", function()
    local snapshot = sim:snapshot()
    local function script(tick)
      act(client.hero, tick == 3 and INSIDE or nil)
      if tick == 5 then
        sim:spawn({ id = "guest", position = vector(5, 0, 1) })
      end
    end
    for tick = 3, 10 do
      script(tick)
      sim:tick()
    end
    sim:despawn("hero")
    sim:restore(snapshot)
    sim:resimulate(8, script)
    assert.same({ "entered 3", "entered 5" }, client:runTo(12).heard)
  end)

  it("all go out though a listener fails", function()
    sim:on("jumped", function()
      error("deaf")
    end)
    client:runTo(10):correct(2, { [4] = "jump", [5] = "a" })
    assert.error_matches(function()
      sim:tick()
    end, "deaf")
    assert.same({ "jumped 4 late", "stepped 5 late" }, client:runTo(12).heard)
  end)

  it("take bounded memory, and one that is too old to judge is not repeated", function()
    local snapshot = sim:snapshot()
    local function chatter(tick)
      client.hero:emit("bonked", { id = tick })
    end
    for tick = 3, 3000 do
      chatter(tick)
      sim:tick()
    end
    Expect.atMost("the entries", #client.hero._core.eventLog.entries, 1300)
    sim:on("bonked", function()
      error("an event was repeated")
    end)
    sim:restore(snapshot)
    sim:resimulate(2998, chatter)
    sim:tick()
    Expect.atMost("the entries", #client.hero._core.eventLog.entries, 2048)
  end)
end)
