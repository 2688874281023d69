--- The version of this release.
return "0.2.0"
