"""What a schedule may assume of the GPU. No profile changes a result."""

from dataclasses import dataclass

from fernc.base.errors import check_choice

# The least that OpenGL ES 2.0 guarantees.
TEXTURE_UNITS = 8


@dataclass(frozen=True)
class Profile:
    name: str
    texture_units: int
    ferns_per_pass: int
    # Tests and lookups together; it bounds a shader's length and so its compile time.
    steps_per_pass: int
    # For waiting taps and unfinished leaves. None leaves the order of fetches to the driver.
    registers: int | None


# Mali-G52 has 64 registers, of which fetches in flight, coordinates and constants take about 20.
MOBILE = Profile("mobile", TEXTURE_UNITS, ferns_per_pass=32, steps_per_pass=832, registers=40)
DESKTOP = Profile("desktop", 16, ferns_per_pass=128, steps_per_pass=1400, registers=None)

PROFILES = {profile.name: profile for profile in (MOBILE, DESKTOP)}


def profile_named(name: str) -> Profile:
    check_choice("profile", name, PROFILES)
    return PROFILES[name]
