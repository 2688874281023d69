--- Gathers the models that share a mesh, so that one call draws them all.

---@class playground.Batch
---@field mesh host.Mesh
---@field model playground.Model The first. The others have its colour.
---@field instances number[] As `mesh:draw` takes them.
---@field count integer

local Batches = {}

local UNSCALED, NO_SHIFT = { x = 1, y = 1, z = 1 }, { 0, 0, 0 }

-- A model's grade is how many of its radii away it is. Those nearer than the first are always drawn in full.
local NEAREST_GRADE, FURTHEST_GRADE = 8, 400

---@param model playground.Model
---@param eye Vec3
---@return integer
local function gradeOf(model, eye)
  local at = model.centre --[[@as Vec3]]
  local distance = math.sqrt((at.x - eye.x) ^ 2 + (at.y - eye.y) ^ 2 + (at.z - eye.z) ^ 2)
  return math.floor(math.min(math.max(distance / model.radius, NEAREST_GRADE), FURTHEST_GRADE))
end

--- The last grade that can be drawn in full, and each model's grade.
---@param models playground.Model[]
---@param eye Vec3
---@param mostTriangles number
---@return integer
---@return table<integer, integer?>
local function grade(models, eye, mostTriangles)
  local grades, triangles = {}, {}
  for index, model in ipairs(models) do
    if model.box then
      local own = gradeOf(model, eye)
      grades[index], triangles[own] = own, (triangles[own] or 0) + model.triangles
    end
  end
  local last, total = NEAREST_GRADE, triangles[NEAREST_GRADE] or 0
  while last < FURTHEST_GRADE and total + (triangles[last + 1] or 0) <= mostTriangles do
    last, total = last + 1, total + (triangles[last + 1] or 0)
  end
  return last, grades
end

---@param batch playground.Batch
---@param model playground.Model
---@param eye Vec3
local function add(batch, model, eye)
  local list, n = batch.instances, 13 * batch.count
  local at, turn, scale, shift = model.position, model.rotation, model.scale or UNSCALED, model.gridShift or NO_SHIFT
  list[n + 1], list[n + 2], list[n + 3] = at.x - eye.x, at.y - eye.y, at.z - eye.z
  list[n + 4], list[n + 5], list[n + 6], list[n + 7] = turn.x, turn.y, turn.z, turn.w
  list[n + 8], list[n + 9], list[n + 10] = scale.x, scale.y, scale.z
  list[n + 11], list[n + 12], list[n + 13] = shift[1], shift[2], shift[3]
  batch.count = batch.count + 1
end

---@param models playground.Model[]
---@param eye Vec3
---@param mostTriangles number With more, the models that look smallest are drawn as their boxes.
---@return playground.Batch[] In the order of their first models.
function Batches.of(models, eye, mostTriangles)
  local batches, byMesh, lastInFull, grades = {}, {}, grade(models, eye, mostTriangles)
  for index, model in ipairs(models) do
    local mesh = (grades[index] or 0) > lastInFull and model.box or model.mesh
    if not byMesh[mesh] then
      byMesh[mesh] = { mesh = mesh, model = model, instances = {}, count = 0 }
      table.insert(batches, byMesh[mesh])
    end
    add(byMesh[mesh], model, eye)
  end
  return batches
end

return Batches
