local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")
local builtIn = require("characterController.simulation").BUILT_IN_MODES

local refuses, vector = Character.refuses, Character.vector

local function always()
  return true
end

local function idle() end

describe("a script's mode", function()
  local run, sim, hero
  before_each(function()
    run = Character.onPlain()
    sim, hero = run.sim, run.hero
  end)

  it("is entered, updated and left, with its own action, event, tuning and data", function()
    local log = {}
    local function held(character)
      return character.input:isDown("rest")
    end
    sim:addMode({
      name = "resting",
      actions = { "rest" },
      events = { "rested" },
      tuning = { restRate = { type = "number", default = 2, min = 0, max = 9, unit = "/s", description = "Healing." } },
      enter = function(character, from)
        log.from, character:modeData("resting").healed = from, 0
      end,
      update = function(character, dt)
        local data = character:modeData("resting")
        data.healed = data.healed + character.tuning.restRate * dt
      end,
      exit = function(character, to)
        log.to = to
        character:emit("rested", { healed = character:modeData("resting").healed })
      end,
      transitions = {
        { from = { "grounded" }, when = held },
        {
          to = "grounded",
          when = function(character)
            return not held(character)
          end,
        },
      },
    })
    hero:setTuning({ restRate = 3 })
    run:press("rest"):wait(1):release("rest"):tick()
    assert.hasModes(run, { "grounded", "resting", "grounded" })
    assert.same({ from = "grounded", to = "grounded" }, log)
    assert.near(3, run:events("rested")[1].healed, 1e-9)
  end)

  for _, order in ipairs({ { 1, 2 }, { 2, 1 } }) do
    it("wins by priority " .. table.concat(order, " against "), function()
      for index, name in ipairs({ "a", "b" }) do
        local transition = { from = "grounded", priority = order[index], when = always }
        sim:addMode({ name = name, update = idle, transitions = { transition } })
      end
      assert.hasModes(run:tick(2), { "grounded", order[1] == 2 and "a" or "b" })
    end)
  end

  it("cannot hang a tick with transitions that go round", function()
    sim:addMode({
      name = "spin",
      update = idle,
      transitions = { { from = "any", when = always }, { to = "grounded", when = always } },
    })
    assert.emits(run:tick(), "modeChanged", 2)
  end)

  it("is off until the tuning enables it, and is left when that ends", function()
    local function enabled(tuning)
      return tuning.walkSpeed == 0
    end
    local transitions = { { from = "any", when = always } }
    sim:addMode({ name = "frozen", update = idle, enabled = enabled, transitions = transitions })
    assert.equal("grounded", run:tick().hero.mode)
    refuses(function()
      hero:setMode("frozen")
    end, "switched off")
    hero:setTuning({ walkSpeed = 0 })
    assert.equal("frozen", run:tick().hero.mode)
    hero:setTuning({ walkSpeed = 1 })
    assert.equal("grounded", hero.mode)
  end)

  it("replaces a built-in one in mid-air, which keeps its speed for the original's return", function()
    local original = sim:getMode("airborne")
    run:press("jump"):wait(0.1)
    local height = hero.position.y
    sim:addMode({ name = "airborne", update = idle })
    assert.endsAt(run:wait(1), { y = height }, 0)
    sim:addMode(original)
    assert.peaksAt(run:waitFor("landed"), 1.1)
  end)

  it("is left when it is removed, and belongs to one simulation", function()
    sim:addMode({ name = "frozen", update = idle })
    assert.is_nil(Character.onPlain().sim:getMode("frozen"))
    hero:setMode("frozen")
    assert.movesAt(run:move(0, 1):tick(), 0)
    sim:removeMode("frozen")
    assert.movesAt(run:tick(), 4)
  end)

  it("may despawn its character", function()
    sim:addMode({
      name = "dying",
      update = function(character)
        sim:despawn(character.id)
      end,
    })
    hero:setMode("dying")
    assert.is_true(run:tick(2).hero.despawned)
  end)

  it("may switch to another mode as it is left", function()
    sim:addMode({ name = "dizzy", update = idle })
    local exits = 0
    sim:addMode({
      name = "spinning",
      update = idle,
      exit = function(character)
        exits = exits + 1
        character:setMode("dizzy")
      end,
    })
    hero:setMode("spinning")
    hero:setMode("grounded")
    assert.same({ 1, "dizzy" }, { exits, hero.mode })
  end)

  it("may teleport its character as it is left", function()
    sim:addMode({
      name = "dead",
      update = idle,
      exit = function(character)
        character:teleport(vector(7, 0, 7))
      end,
    })
    hero:setMode("dead")
    hero:setMode("grounded")
    assert.endsAt(run:tick(), vector(7, 0, 7))
    assert.emits(run, "modeChanged", 2)
  end)

  for message, mode in pairs({
    ["mode.update: expected a function, got nil"] = { name = "a" },
    ["mode.name: expected a string, got nil"] = { update = idle },
    ['did you mean "enter"?'] = { name = "a", update = idle, entre = idle },
    ["transitions[1].when: expected a function"] = { name = "a", update = idle, transitions = { { from = "any" } } },
    ["walkSpeed"] = {
      name = "a",
      update = idle,
      tuning = { walkSpeed = { type = "number", default = 1, description = "Twice." } },
    },
  }) do
    it("is refused whole: " .. message, function()
      refuses(function()
        sim:addMode(mode)
      end, message)
      assert.is_nil(sim:getMode("a"))
    end)
  end
end)

describe("the built-in modes", function()
  local course = Testing.course():floor(2):ramp(3, -60):floor(30)

  local function tour(run)
    return run:move(0, 0.5):wait(3):tap("jump"):wait(1)
  end

  it("follow the ground", function()
    local run = course:run({ position = vector(0, -1, -3) }):wait(2):tap("jump"):wait(1)
    assert.hasModes(run, { "airborne", "sliding", "grounded", "airborne", "grounded" })
  end)

  it("work the same as a script's copies of their files", function()
    local copies = {}
    for index, mode in ipairs(builtIn) do
      copies[index] = dofile(package.searchpath("characterController.modes." .. mode.name, package.path))
    end
    local copied = course:run({ modes = copies })
    assert.equal(copies[1], copied.sim:getMode(builtIn[1].name))
    assert.same(tour(course:run()).hero.state, tour(copied).hero.state)
  end)

  for _, name in ipairs({ "grounded", "airborne", "sliding" }) do
    it("go on without " .. name, function()
      local run = course:run()
      run.sim:removeMode(name)
      assert.always(tour(run), function(frame)
        return frame.mode ~= name
      end)
      assert.endsAt(run, { y = course.y })
    end)
  end

  it("cannot all be removed from under a character", function()
    local sim = course:run().sim
    refuses(function()
      for _, mode in ipairs(builtIn) do
        sim:removeMode(mode.name)
      end
    end, "needs a mode")
    sim:tick()
  end)
end)
