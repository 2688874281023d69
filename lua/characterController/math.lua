--- A `math` that gives the same bits on every platform and in every Lua. Lua's own takes `sin`, `exp`, `^` and the like
--- from the C library, and their last bit differs from one to the next. The rest of it is exact, and is here too.
local Native = require("characterController.native").Math

-- A game's compiled loops may call these, except on Arm, where compiled code can give other bits.
local jit = package.loaded.jit
if jit and jit.arch:find("^arm") then
  require("characterController.noJit")()
end

local sqrt = math.sqrt

local Math = {
  sin = Native.sin,
  cos = Native.cos,
  tan = Native.tan,
  asin = Native.asin,
  acos = Native.acos,
  atan = Native.atan,
  atan2 = Native.atan2,
  exp = Native.exp,
  log = Native.log,
  pow = Native.pow,
  hypot = Native.hypot,

  abs = math.abs,
  ceil = math.ceil,
  deg = math.deg,
  floor = math.floor,
  fmod = math.fmod,
  huge = math.huge,
  max = math.max,
  min = math.min,
  modf = math.modf,
  pi = math.pi,
  rad = math.rad,
  sqrt = sqrt,
}

--- In place of `x ^ 2`. It is a float, so that an integer cannot wrap round.
---@param x number
---@return number
function Math.square(x)
  return 1.0 * x * x
end

--- The length of a vector of two or three parts. LuaJIT can compile this, but not `hypot`.
---@param x number
---@param y number
---@param z? number
---@return number
function Math.length(x, y, z)
  return sqrt(1.0 * x * x + 1.0 * y * y + (z and 1.0 * z * z or 0))
end

return Math
