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
