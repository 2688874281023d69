--- Functions of a tuning's numbers, which a tick asks for again and again. Each keeps its last answer, which costs
--- less than a call into C.
require("characterController.noJit")()

local Math = require("characterController.math")

local Memo = {}

---@param work fun(x: number): number
---@return fun(x: number): number
local function keepingLast(work)
  local argument, result
  return function(x)
    if x ~= argument then
      argument, result = x, work(x)
    end
    return result
  end
end

--- A new `Math.exp`, for one place of use.
---@return fun(x: number): number
function Memo.newExp()
  return keepingLast(Math.exp)
end

--- The upward part of the normal of a slope of so many degrees.
Memo.slopeCosine = keepingLast(function(degrees)
  return Math.cos(math.rad(degrees))
end)

return Memo
