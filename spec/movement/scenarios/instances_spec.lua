local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Random = require("spec.fuzz.random")
local Space = require("spec.fixtures.space")
local Tables = require("spec.fixtures.tables")
local cc = require("characterController")

local vector = Character.vector

--- A bumpy mound, with a triangle of no area first and materials by turns.
local function mound()
  local random, mesh = Random.new(3), { shape = "mesh", vertices = {}, indices = { 1, 1, 2 }, materials = { "a" } }
  for i = 0, 48 do
    local column, row = i % 7, math.floor(i / 7)
    local height = 0.3 * (3 - math.max(math.abs(column - 3), math.abs(row - 3))) + random:between(0, 0.2)
    for _, value in ipairs({ column - 3, height, row - 3 }) do
      table.insert(mesh.vertices, value)
    end
    for _, corner in ipairs(column < 6 and row < 6 and { 1, 8, 2, 2, 8, 9 } or {}) do
      table.insert(mesh.indices, i + corner)
    end
  end
  for i = 2, #mesh.indices / 3 do
    mesh.materials[i] = i % 3 == 0 and "a" or "b"
  end
  return Tables.with(mesh, { surfaces = { a = { speedMultiplier = 0.7 } } })
end

local SHAPES = {
  mound = mound,
  ["closed mesh"] = function()
    return Bodies.toMesh({ size = vector(4, 1, 3) })
  end,
  hull = function()
    return {
      shape = "hull",
      vertices = { -2, 0, -2, 3, 0, -2, 2, 0, 2, -2, 0, 3, 0, 0.9, 0.5, 1, 0.7, -0.5, 0, -0.5, 0 },
    }
  end,
  box = function()
    return { shape = "box", size = vector(4, 1, 3) }
  end,
}

local SCALES = {
  vector(1, 1, 1),
  vector(1.3, 1.3, 1.3),
  vector(0.7, 0.45, 1.9),
  vector(-1.1, 0.8, 1.2),
  vector(1.5, -0.9, 0.6),
  vector(-0.9, -0.3, -1.4),
}

local function baked(shape, scale)
  local factors = { scale.x, scale.y, scale.z }
  for i, value in ipairs(shape.vertices or {}) do
    shape.vertices[i] = value * factors[(i - 1) % 3 + 1]
  end
  local size = shape.size
  shape.size = size and vector(math.abs(size.x * scale.x), math.abs(size.y * scale.y), math.abs(size.z * scale.z))
  return shape
end

--- Each tick of a walk to and fro over the body, with jumps, and how many of them touched it.
local function walk(body, oneWay)
  local rotation = Space.rotation("y", 37) * Space.rotation("z", 8)
  Tables.with(body, { id = "prop", position = vector(0.2, 0.4, -0.1), rotation = rotation, oneWay = oneWay })
  local hero = Character.among({ Bodies.floor(), body }, { position = vector(0, 3, 0) })
  local random, ticks, touches = Random.new(11), {}, 0
  for tick = 1, 600 do
    local at = hero.position
    if tick % 40 == 0 then
      hero.input:setLook(
        math.deg(math.atan(at.x / (at.z + 1e-9))) + (at.z < 0 and 180 or 0) + random:between(-40, 40),
        0
      )
      hero.input:setMove(0, 1)
    end
    hero.input[tick % 70 > 45 and "press" or "release"](hero.input, "jump")
    hero.sim:tick()
    local ground, wall = hero.ground or {}, hero.wall or {}
    ticks[tick] = { at.x, at.y, at.z, ground.triangle, ground.material, wall.triangle }
    touches = touches + ((ground.id == "prop" or wall.id == "prop") and 1 or 0)
  end
  return ticks, touches
end

describe("an instance walks exactly as the same triangles do when baked in:", function()
  for name, make in pairs(SHAPES) do
    for _, oneWay in ipairs({ false, true }) do
      for _, scale in ipairs(SCALES) do
        it(
          ("a turned %s%s, scaled by %g, %g, %g"):format(oneWay and "one-way " or "", name, scale.x, scale.y, scale.z),
          function()
            local wanted, touches = walk(baked(make(), scale), oneWay)
            local shared = walk({ shape = cc.Shape.new(make()), scale = scale }, oneWay)
            local own = walk(Tables.with(make(), { scale = scale }), oneWay)
            assert.is_true(touches > 20)
            for tick = 1, #wanted do
              assert.same({ tick, wanted[tick] }, { tick, own[tick] })
              if name == "hull" then -- Its faces are found anew from baked points, in another order.
                Expect.vector(shared[tick], wanted[tick], 1e-5)
              else
                assert.same({ tick, wanted[tick] }, { tick, shared[tick] })
              end
            end
          end
        )
      end
    end
  end
end)
