local Bodies = require("spec.fixtures.bodies")
local Loose = require("spec.fixtures.loose")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local body, position, run, vec = Loose.body, Loose.position, Loose.run, Loose.vec

local SCALES = { vec(2, 2, 2), vec(-1, 1, 1), vec(3, 0.5, -1.5), vec(-0.7, -1.3, -2), vec(1e-3, 1e3, -1e5) }

local function scaled(definition, scale)
  local vertices, factors = {}, { scale.x, scale.y, scale.z }
  for i, number in ipairs(definition.vertices) do
    vertices[i] = number * factors[(i - 1) % 3 + 1]
  end
  return { shape = definition.shape, indices = definition.indices, vertices = vertices }
end

--- Two bodies of the form of `definition`: an instance at this scale, and one with the scale baked in.
local function instanceAndBaked(definition, scale)
  local unscaled = scaled(definition, vec(1 / scale.x, 1 / scale.y, 1 / scale.z))
  return { shape = cc.Shape.new(unscaled), scale = scale }, scaled(unscaled, scale)
end

local function gridMesh(cells, cellSize, heightAt)
  local vertices, indices = Worlds.of({ Loose.grid(cells, cellSize, heightAt) }):getTriangles("floor")
  return { shape = "mesh", vertices = vertices, indices = indices }
end

local function bumpyBowl()
  return gridMesh(24, 0.5, function(x, z)
    return 0.04 * (x * x + z * z) + 0.03 * math.sin(3 * x + z)
  end)
end

local function nameOf(scale)
  return ("%g, %g, %g"):format(scale.x, scale.y, scale.z)
end

for _, scale in ipairs(SCALES) do
  describe("at a scale of " .. nameOf(scale) .. ", a loose body", function()
    it("tumbles and rolls over an instance of a mesh exactly as over the baked one", function()
      local instance, baked = instanceAndBaked(bumpyBowl(), scale)
      for _, shape in ipairs({ "ball", "crate", "barrel", "keg" }) do
        local function throwOnto(floor)
          local thrown = body(shape, { position = vec(-3, 1.5, 1), rotation = Loose.turn("x", 70) })
          local world = Worlds.of({ floor, thrown })
          world:setVelocity("it", vec(4, 0, -1))
          return run(world, 2)
        end
        local world = throwOnto(instance)
        assert.are.same({ throwOnto(baked):getTransform("it") }, { world:getTransform("it") }, shape)
        assert.near(0.6, position(world).y, 0.6, shape)
      end
    end)

    it("rolls off an instance of a hull, or rests on it, as on the baked one", function()
      local mound = Loose.prism(7, 6, 1, 2)
      for _, floor in ipairs({ instanceAndBaked(mound, scale) }) do
        local world = Worlds.of({
          floor,
          body("crate", { id = "crate", position = vec(0, 2, 0) }),
          body("ball", { position = vec(-2.5, 1, 0) }),
        })
        local sine = math.sin(math.atan(1 / (4 * math.cos(math.pi / 7))))
        local before = Loose.speed(run(world, 0.5))
        local acceleration = 5 / 7 * 20 * (sine - 0.02 * math.sqrt(1 - sine * sine))
        assert.near(acceleration / 2, Loose.speed(run(world, 0.5)) - before, 0.01)
        assert.near(0, Loose.distance(vec(0, 1.5, 0), position(world, "crate")), 0.002)
      end
    end)

    it("that is an instance of a hull falls and comes to rest as the baked one does", function()
      local places = {}
      for i, hull in ipairs({ instanceAndBaked(Loose.prism(5, 0.5, 0.4, 0.3), scale) }) do
        local dropped = body(hull, { mass = 5, position = vec(0, 1, 0), rotation = Loose.turn("z", 25) })
        local world = Loose.settle(Worlds.of({ Bodies.floor(), dropped }), 4)
        assert.near(0, Loose.span(world, 2), 0.002)
        places[i] = position(world)
      end
      assert.near(0, Loose.distance(places[1], places[2]), 0.005)
    end)
  end)
end

describe("a sleeper on an instance", function()
  it("falls when the floor is swapped for its mirror image, which has the same bounds", function()
    local step = gridMesh(20, 1, function(x)
      return x > 0 and -3 or 0
    end)
    local floor = { id = "floor", shape = cc.Shape.new(step) }
    local world = Loose.settle(Worlds.of({ floor, body("crate", { position = vec(-5, 0.5, 0) }) }), 3)
    world:remove("floor")
    world:add(Tables.with(floor, { scale = vec(-1, 1, 1) }))
    assert.near(-2.5, position(run(world, 1)).y, 0.001)
  end)
end)
