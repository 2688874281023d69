local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Garbage = require("spec.fixtures.garbage")
local Ledge = require("characterController.movement.ledge")
local Probe = require("characterController.movement.probe")
local Tables = require("spec.fixtures.tables")

local refuses, vector = Character.refuses, Character.vector

local function idle() end

describe("a transition's", function()
  local hero, sim, asked
  local function add(transition, mode)
    transition.from = "grounded"
    sim:addMode(Tables.with({ name = "mine", actions = { "act" }, update = idle, transitions = { transition } }, mode))
  end
  local function count()
    asked = asked + 1
  end
  local function tap(action)
    hero.input:press(action)
    hero.input:release(action)
  end
  before_each(function()
    hero, asked = Character.among({ Bodies.floor(50) }), 0
    sim = hero.sim
  end)

  for buffer, ticks in pairs({ [0] = 1, [0.1] = 7, jumpBuffer = 4 }) do
    it(("`when` is asked for %d ticks after a press with the buffer %s"):format(ticks, buffer), function()
      add({ pressed = "act", buffer = buffer, when = count })
      hero:setTuning({ jumpBuffer = 0.05 })
      sim:resimulate(5)
      assert.equal(0, asked)
      tap("act")
      sim:resimulate(30)
      assert.equal(2 * ticks, asked)
    end)
  end

  it("`pressed` is enough for a condition, and a consumed press is none", function()
    add({
      pressed = "act",
      buffer = 1,
      run = function(character)
        count()
        character.input:consume("act")
      end,
    })
    tap("act")
    sim:resimulate(5)
    assert.equal(1, asked)
  end)

  it("`when` is asked only while its `given` is set", function()
    sim:addMode({ name = "mine", transitions = { { from = "any", given = "support", when = count, run = idle } } })
    sim:resimulate(5)
    assert.equal(10, asked)
    hero:teleport(vector(0, 50, 0))
    sim:resimulate(5)
    assert.equal(10, asked)
  end)

  it("`unless` is enough for a condition", function()
    add({ unless = "support", priority = 1 })
    sim:resimulate(30)
    assert.equal("grounded", hero.mode)
    sim.world:remove(hero.support)
    sim:resimulate(2)
    assert.equal("mine", hero.mode)
  end)

  it("`pressed` holds back a shared transition only while the press waits", function()
    local function addLike(name, priority, transition)
      transition.from, transition.priority = "grounded", priority
      sim:addMode({ name = name, like = "grounded", actions = { "act" }, update = idle, transitions = { transition } })
    end
    addLike("strong", 2, { pressed = "act", buffer = 0.1 })
    addLike("weak", 1, { pressed = "act", buffer = 1 })
    tap("act")
    sim:resimulate(7)
    assert.equal("strong", hero.mode)
    sim:tick()
    assert.equal("weak", hero.mode)
  end)

  for message, transition in pairs({
    ['[1].pressed: unknown name "acr"; did you mean "act"?'] = { pressed = "acr" },
    ['[1].given: unknown name "grouned"; did you mean "grounded"?'] = { given = "grouned" },
    ["[1]: expected `given` or `unless`, got both"] = { given = "grounded", unless = "sliding" },
    ["[1].pressed: expected a string, got true"] = { pressed = true },
    ["[1].buffer: expected 0 or more, got -1"] = { pressed = "act", buffer = -1 },
    ["[1]: expected `pressed` with `buffer`"] = { when = idle, buffer = 1 },
    ['the tuning key "act.wait" of a `buffer`: expected a finite number'] = { pressed = "act", buffer = "act.wait" },
    ["[1].when: expected a function, got nil"] = {},
  }) do
    it("bad condition is refused: " .. message, function()
      local registry = sim.registry
      refuses(function()
        add(transition)
      end, message)
      assert.equal(registry, sim.registry)
    end)
  end
end)

describe("looking for a ledge and finding nothing", function()
  it("makes no garbage", function()
    local hero = Character.among({ Bodies.floor(50) })
    local from, up = vector(0, 1, 0), vector(0, 1, 0)
    assert.equal(
      0,
      Garbage.perCall(function()
        assert(not Ledge.find(hero, 0, 1, 0.5, 1))
        assert(not (Probe.ray(hero, from, up, 9) or Probe.sweep(hero, from, up, 9) or Probe.overlap(hero, from)))
      end, 5, 20)
    )
  end)
end)
