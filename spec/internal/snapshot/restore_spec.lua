local Character = require("spec.fixtures.character")
local Input = require("characterController.input")
local Save = require("characterController.internal.snapshot.save")
local ScriptedGame = require("spec.fixtures.scripted_game")

local vector = Character.vector

describe("a restore", function()
  local sim, hero, snapshot

  before_each(function()
    sim = ScriptedGame.empty()
    hero = sim:spawn({ id = "hero", position = vector(20, 0, 20) })
    sim:tick()
    snapshot = sim:snapshot()
  end)

  local function edited(edit)
    local data = Save.open(snapshot)
    edit(data, data.characters.hero.state)
    return Save.seal(data)
  end

  local function refuses(message, bad)
    hero.input:setMove(0, 1)
    sim:spawn({ position = vector(25, 0, 25) })
    sim:tick()
    local before = sim:snapshot()
    assert.matches(message, select(2, pcall(sim.restore, sim, bad)), 1, true)
    assert.equal(before, sim:snapshot())
  end

  it("brings back a despawned handle with its views, hooks and listeners, though its id was used again", function()
    local position, calls = hero.position, {}
    hero:on("jumped", function()
      calls[#calls + 1] = "jumped"
    end)
    hero:before("movement", function()
      calls[#calls + 1] = "hook"
    end)
    hero:teleport(vector(22, 0, 22))
    sim:despawn("hero")
    local other = sim:spawn({ id = "hero" })
    local later = sim:snapshot()
    sim:restore(snapshot)
    assert.same({ true, true, 20 }, { sim:get("hero") == hero, other.despawned, position.x })
    assert.equal("hero", sim.world:raycast(vector(20, 5, 20), vector(0, -1, 0), 9).id)
    hero.input:press("jump")
    sim:tick()
    assert.same({ "hook", "jumped" }, calls)
    sim:restore(later)
    assert.is_true(sim:get("hero") == other and hero.despawned)
  end)

  it("rolls back setTuning and keeps a file's layer, whose up applies from the next tick", function()
    hero:setTuning({ walkSpeed = 9 })
    hero:setTuningLayer("file", { jumpHeight = 3, up = vector(1, 0, 0) })
    sim:restore(snapshot)
    assert.same({ 4, 3, 1 }, { hero.tuning.walkSpeed, hero.tuning.jumpHeight, hero.tuning.up.x })
    assert.is_nil(hero.state.axes)
    sim:tick()
    assert.equal(1, hero.state.axes.y.x)
  end)

  it("brings back the events that were waiting, and drops later ones", function()
    local heard = {}
    hero:on("stepped", function(event)
      heard[#heard + 1] = event.character.id .. event.height
    end)
    hero:emit("stepped", { height = 1 })
    snapshot = sim:snapshot()
    hero:emit("stepped", { height = 2 })
    sim:restore(snapshot)
    sim:tick()
    assert.same({ "hero1" }, heard)
  end)

  it("fills in the fields that an earlier release lacked", function()
    local hash = sim:hash()
    sim:restore(edited(function(_, state)
      state.wantsCrouch, state.input.queued = nil, nil
    end))
    assert.equal(hash, sim:hash())
  end)

  it("mutes resimulated ticks, and no others even after an error", function()
    local jumps = 0
    sim:on("jumped", function()
      jumps = jumps + 1
    end)
    hero.input:press("jump")
    sim:resimulate(2)
    assert.same({ 0, false, 3 }, { jumps, hero.grounded, sim.ticks })
    sim:restore(snapshot)
    assert.error_matches(function()
      sim:resimulate(1, function(tick)
        error("before " .. tick)
      end)
    end, "before 2")
    hero.input:press("jump")
    sim:tick()
    assert.equal(1, jumps)
  end)

  it("leaves no key of a mapper stuck or dead", function()
    local mapper = Input.new({ character = hero })
    mapper:key("w", true)
    mapper:key("space", true)
    local held = sim:snapshot()
    mapper:releaseAll()
    sim:restore(held)
    sim:resimulate(1)
    assert.same({ true, 0, 1 }, { hero.input:isDown("jump"), hero.input:getMove() })
    sim:tick()
    assert.same({ false, 0, 0 }, { hero.input:isDown("jump"), hero.input:getMove() })
    mapper:key("w", true)
    sim:restore(snapshot)
    sim:tick()
    assert.same({ 0, 1 }, { hero.input:getMove() })
  end)

  it("refuses damaged bytes", function()
    refuses("snapshot: expected a string, got 7", 7)
    refuses("expected a string from sim:snapshot", "return {}")
    refuses("its first line is truncated", snapshot:sub(1, 12))
    refuses("it is truncated", snapshot:sub(1, -2))
    refuses("the checksum does not match", (snapshot:gsub("hero", "zero")))
    refuses("it has version 3 of the format, and this release reads up to 2", (snapshot:gsub("2", "3", 1)))
  end)

  for message, change in pairs({
    ["its tick rate is 30, and the simulation's is 60"] = { "tickRate", 30 },
    ["snapshot.gravity.y: expected"] = { "gravity.y", 1e9 },
    ["snapshot.bodies: they are corrupt"] = { "bodies", "\1\9" },
    ['the simulation has no mode "gliding"'] = { "characters.hero.state.mode", "gliding" },
    ["hero.state.position.x: expected a number from"] = { "characters.hero.state.position.x", 0 / 0 },
    ["hero.state.input.queued.jump: expected a finite number"] = { "characters.hero.state.input.queued.jump", "x" },
    ["hero.state.ride: expected a table, got 1"] = { "characters.hero.state.ride", 1 },
    ["no capsule has a radius of 5"] = { "characters.hero.state.radius", 5 },
    ["hero.set: expected a layer of tuning"] = { "characters.hero.set", "?" },
  }) do
    it("refuses a bad " .. change[1], function()
      local bad = edited(function(data)
        for key, dot in change[1]:gmatch("(%w+)(%.?)") do
          if dot == "" then
            data[tonumber(key) or key] = change[2]
          end
          data = data[key]
        end
      end)
      refuses(message, bad)
    end)
  end

  it("is refused inside a tick", function()
    hero:before("movement", function()
      sim:restore(snapshot)
    end)
    assert.matches("a hook or a listener cannot restore a snapshot", select(2, pcall(sim.tick, sim)))
  end)

  it("cannot be prepared for a state that is not plain data", function()
    hero:modeData("rope").swing = print
    local message = "snapshot.characters.hero.state.modeData.rope.swing: expected plain data, got function"
    assert.matches(message, select(2, pcall(sim.snapshot, sim)), 1, true)
  end)
end)
