local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Shell = require("spec.fixtures.shell")
local cc = require("characterController")

describe("a mapper with a character", function()
  local sim, hero, mapper

  local function start(options)
    hero = Character.among({ Bodies.floor() })
    sim = hero.sim
    mapper = cc.Input.new(options)
    mapper:attach(hero)
    sim:tick()
  end

  before_each(function()
    start()
  end)

  it("jumps once for a tap between two ticks", function()
    local jumps = 0
    hero:on("jumped", function()
      jumps = jumps + 1
    end)
    mapper:key("space", true)
    mapper:key("space", false)
    Character.wait(hero, 2)
    assert.equal(1, jumps)
  end)

  it("leaves alone what AI writes", function()
    hero.input:setMove(1, 0)
    hero.input:press("run")
    mapper:padAxis(0, "leftx", 0.1)
    mapper:key("lshift", false)
    mapper:releaseAll()
    mapper:detach()
    sim:tick()
    assert.same({ true, 1, 0 }, { hero.input:isDown("run"), hero.input:getMove() })
  end)

  it("lets go when it is detached", function()
    mapper:key("w", true)
    mapper:key("lshift", true)
    sim:tick()
    assert.same({ true, 0, 1 }, { hero.input:isDown("run"), hero.input:getMove() })
    mapper:detach()
    sim:tick()
    assert.same({ false, 0, 0 }, { hero.input:isDown("run"), hero.input:getMove() })
  end)

  it("keeps an action that the character does not know, and outlives the character", function()
    mapper:addMap({ name = "game", actions = { fire = { "key:w" } } })
    mapper:key("w", true)
    assert.is_true(mapper:isDown("fire"))
    sim:despawn(hero.id)
    mapper:key("w", false)
    assert.is_false(mapper:isDown("fire"))
  end)

  for _, stickLook in ipairs({ "tick", "frame" }) do
    it("turns as far at any frame rate, by the " .. stickLook, function()
      for _, rate in ipairs({ 24, 60, 240 }) do
        start({ stickLook = stickLook })
        mapper:padAxis(0, "rightx", 1)
        for _ = 1, rate / 2 do
          mapper:mouseMotion(0, -240 / rate)
          mapper:update(1 / rate)
          sim:advance(1 / rate)
        end
        assert.near(-90, hero.yaw, 1e-9)
        assert.near(12, hero.pitch, 1e-9)
      end
    end)
  end

  it("has its map files polled by the simulation", function()
    local path, events = os.tmpname(), {}
    finally(function()
      os.remove(path)
    end)
    local function save(text)
      Shell.write(path, text)
      sim:advance(0)
    end
    for _, name in ipairs({ "reloaded", "reloadFailed" }) do
      sim:on(name, function()
        events[#events + 1] = name
      end)
    end
    save("return {}")
    local watch = mapper:watchMap(path)
    save("return { actions = { fire = {} } }")
    save("return {")
    assert.same({ "reloaded", "reloadFailed" }, events)
    watch:close()
    assert.same({}, sim.watches)
  end)
end)
