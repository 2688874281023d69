local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Locomotion = require("characterController.movement.locomotion")
local Shell = require("spec.fixtures.shell")
local Tables = require("spec.fixtures.tables")

local vector = Character.vector

local function falling(name, fields)
  return Tables.with({ name = name, update = Locomotion.fall }, fields)
end

local function always()
  return true
end

describe("a mode that is like another", function()
  local POOL = Bodies.sensor("pool", { -5, 0, -5 }, { 5, 6, 5 }, { swim = true })

  --- A character in the first of the modes, 10 m up.
  local function inMode(modes, tuning, bodies)
    local hero = Character.among(bodies or { Bodies.floor() }, { position = vector(0, 10, 0), tuning = tuning })
    for _, mode in ipairs(modes) do
      hero.sim:addMode(mode)
    end
    hero:setMode(modes[1].name)
    return hero
  end

  local function modeAfter(hero, seconds)
    Character.wait(hero, seconds)
    return hero.mode
  end

  it("takes that one's own exits, which a plain mode does not", function()
    assert.equal("grounded", modeAfter(inMode({ falling("own", { like = "airborne" }) }), 2))
    assert.equal("own", modeAfter(inMode({ falling("own") }), 2))
  end)

  it("takes the transitions that others have from it", function()
    local own = falling("own", { like = "airborne" })
    assert.equal("swimming", modeAfter(inMode({ own }, { swim = {} }, { Bodies.floor(), POOL }), 1))
    local hero = inMode({ own }, { dash = {} })
    hero.input:press("dash")
    assert.equal("dashing", modeAfter(hero, 1 / 60))
  end)

  it("takes those that only act", function()
    local wall = Bodies.block("wall", { -5, 0, -2 }, { 5, 20, -0.32 })
    local hero, kinds = inMode({ falling("own", { like = "airborne" }) }, { wallKick = {} }, { wall }), {}
    hero:on("jumped", function(event)
      kinds[#kinds + 1] = event.kind
    end)
    hero.input:setMove(0, 1)
    hero.input:press("jump")
    assert.same({ "own", { "wall" } }, { modeAfter(hero, 0.1), kinds })
  end)

  it("does not take those that lead into itself, which would hide its other exits", function()
    local own =
      falling("own", { like = "airborne", transitions = { { from = "airborne", when = always, priority = 5 } } })
    assert.equal("grounded", modeAfter(inMode({ own }), 2))
  end)

  it("is like what that one is like, in any order of adding and round a circle", function()
    local hero = inMode({ falling("a", { like = "b" }), falling("b", { like = { "a", "airborne" } }) })
    assert.same({ true, true, false }, { hero:isLike("b"), hero:isLike({ "x", "airborne" }), hero:isLike("grounded") })
    assert.equal("grounded", modeAfter(hero, 2))
  end)

  it("prefers its own transition to a shared one of equal priority", function()
    local hero = inMode({
      falling("own", { like = "base", transitions = { { to = "mine", when = always } } }),
      falling("base", { transitions = { { to = "shared", when = always } } }),
      falling("shared"),
      falling("mine"),
    })
    assert.equal("mine", modeAfter(hero, 1 / 60))
  end)

  for _, case in ipairs({
    { what = "the higher priority", a = 0, b = 9, winner = "b" },
    { what = "the first name at equal priority", a = 0, b = 0, winner = "a" },
    { what = "a way in that names the other", a = 9, b = 0, bFrom = "a", winner = "b" },
  }) do
    it("does not swap with its sibling, but gives way to " .. case.what, function()
      local function sibling(name, from)
        local wayIn = { from = from or "airborne", when = always, priority = case[name] }
        return falling(name, { like = "airborne", transitions = { wayIn } })
      end
      local hero, changes = inMode({ sibling("a"), sibling("b", case.bFrom) }), 0
      Character.wait(hero, 0.1)
      hero:on("modeChanged", function()
        changes = changes + 1
      end)
      assert.same({ case.winner, 0 }, { modeAfter(hero, 0.5), changes })
      assert.equal("grounded", modeAfter(hero, 2))
    end)
  end

  it("follows that one when it is replaced", function()
    local hero = inMode({ falling("own", { like = "base" }), falling("base"), falling("next") })
    assert.equal("own", modeAfter(hero, 0.1))
    hero.sim:addMode(falling("base", { transitions = { { to = "next", when = always } } }))
    assert.equal("next", modeAfter(hero, 0.1))
  end)

  it("is refused when like holds no names", function()
    local sim = Character.among({}).sim
    for _, like in ipairs({ 5, true, { 5 } }) do
      Character.refuses(function()
        sim:addMode(falling("own", { like = like }))
      end, "like")
    end
    assert.is_nil(sim:getMode("own"))
  end)
end)

describe("a misspelt mode", function()
  local sim, messages

  before_each(function()
    sim, messages = Character.among({}).sim, {}
    sim:on("warning", function(event)
      messages[#messages + 1] = event.message
    end)
  end)

  for field, fields in pairs({
    like = { like = { "grounded", "airborn" } },
    from = { transitions = { { from = "airborn", when = always } } },
    to = { transitions = { { to = "airborn", when = always } } },
  }) do
    it("in " .. field .. " gives one warning, at the next tick", function()
      sim:addMode(falling("own", fields))
      assert.same({}, messages)
      sim:resimulate(2)
      sim:addMode(falling("other"))
      sim:tick()
      assert.equal(1, #messages)
      assert.matches(field .. ': unknown mode "airborn"; did you mean "airborne"?', messages[1], 1, true)
    end)
  end

  it("is also one that can never apply", function()
    sim:addMode(
      falling("own", { like = "any", transitions = { { from = { "auto", "any" }, to = "wallKick", when = always } } })
    )
    sim:tick()
    assert.same({
      'mode "own": like: no character is ever in "any", so this has no effect',
      'mode "own": transitions[1].from: no character is ever in "auto", so this has no effect',
      'mode "own": transitions[1].to: no character is ever in "wallKick", so this has no effect',
    }, messages)
  end)

  it("is no slip if it is added before that tick, was removed, or resembles no mode", function()
    sim:addMode(falling("own", { like = { "airborn", "dashing", "grappling" } }))
    sim:addMode(falling("airborn"))
    sim:addMode(falling("dashin"))
    sim:removeMode("dashing")
    sim:tick()
    assert.same({}, messages)
  end)

  it("is told of on standard error when nobody listens", function()
    local script = 'local cc = require("characterController") local sim = cc.Simulation.new({ world = cc.World.new() })'
      .. ' sim:addMode({ name = "own", like = "airborn", update = print }) sim:tick() sim:tick()'
    local run = Shell.lua("-e", Shell.quote(script))
    assert.equal('mode "own": like: unknown mode "airborn"; did you mean "airborne"?\n', run.errors)
  end)
end)
