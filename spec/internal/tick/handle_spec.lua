local Character = require("spec.fixtures.character")
local cc = require("characterController")

describe("a read-only view, in any Lua,", function()
  local sim, hero

  before_each(function()
    hero = Character.among({}, {
      position = { x = 1, y = 2, z = 3 },
      tuning = { dash = { speed = 21 }, ignore = { crate = true }, user = { bag = { "rope", "lamp" } } },
    })
    sim = hero.sim
  end)

  local function copy(view)
    local result = {}
    for key, value in cc.pairs(view) do
      result[key] = value
    end
    return result
  end

  it("is walked by cc.pairs, as is a plain table", function()
    assert.are.same({ x = 1, y = 2, z = 3 }, copy(hero.position))
    assert.are.equal(0, copy(hero.stats).speed)
    assert.are.same({ a = 1 }, copy({ a = 1 }))
  end)

  it("keeps its contents when it is passed back as tuning", function()
    local tuning = hero.tuning
    local twin = sim:spawn({ tuning = { dash = tuning.dash, ignore = tuning.ignore, user = tuning.user } })
    assert.are.equal(21, twin.tuning.dash.speed)
    assert.is_true(twin.tuning.ignore.crate)
    assert.are.same({ "rope", "lamp" }, copy(twin.tuning.user.bag))
  end)
end)

describe("a game's own field on a character", function()
  it("cannot reach the internals, whatever it is called", function()
    local run = Character.onPlain()
    local hero, fields = run.hero, {}
    for _, name in ipairs({ "config", "context", "transitions", "surface", "hooks", "pending", "handle", "health" }) do
      hero[name], fields[name] = "mine", "mine"
    end
    assert.movesAt(run:move(1, 0):wait(1), 4)
    local listed = {}
    for name, value in pairs(hero) do
      listed[name] = value
    end
    assert.same(fields, listed)
  end)

  for _, name in ipairs({ "id", "sim", "input", "state", "settings", "position", "mode", "teleport", "_core" }) do
    it("cannot be called " .. name, function()
      local hero = Character.among({})
      Character.refusesAtCall(function()
        hero[name] = "mine"
      end, name .. " is read-only")
    end)
  end
end)
