import re

from fernc.hosts.printer import JAVA, C, printed
from fernc.portable import detection, keypoint_lists


def test_an_array_is_const_in_c_unless_it_or_a_callee_is_written_to():
    code = " ".join(printed(keypoint_lists, C).split())
    assert re.search(r"encode_keypoints\(const float \*keypoints,[^)]*, uint8_t \*records\)", code)
    assert "decode_keypoints(const uint8_t *records, float *keypoints)" in code


def test_java_masks_the_bytes_that_it_reads_and_narrows_those_that_it_stores():
    code = printed(keypoint_lists, JAVA)
    assert "(rows[at] & 0xff)" in code
    assert "records[at] = (byte) (" in code


def test_the_printed_modules_can_share_a_c_file():
    fit, lists = (
        set(re.findall(r"#define (\w+)", printed(module, C)))
        for module in (detection, keypoint_lists)
    )
    assert not fit & lists
