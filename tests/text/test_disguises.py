import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta.text.disguises import unmask


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("𝐋𝐚𝐬 𝘃𝗮𝗰𝘂𝗻𝗮𝘀 ＡＨＯＲＡ", "Las vacunas AHORA"),
        ("va\u200bcu\u00adnas v\u0336a\u0336", "vacunas va"),
        ("cаusаn аutismо", "causan autismo"),
        ("v4cun4s, 4ut1sm0 y C0VID", "vacunas, autismo y COVID"),
        ("vacunaciÃ³n &aacute;rbol &amp; flor", "vacunación árbol & flor"),
        ("@ana mira\nhttps://t.example/x esto", "mira esto"),
        ("🅻🅰🆂 🅥🅐🅒🅤🅝🅐🅢", "LAS VACUNAS"),
        (
            "*Ojo, vecinos:* la _gripe_ ~mata~ **hoy** y *_ya_*",
            "Ojo, vecinos: la gripe mata hoy y ya",
        ),
        ("v.a.c.u.n.a.s y G R A F E N O y V-i-r-u-s", "vacunas y GRAFENO y Virus"),
        ("L4 GR1P3 n0 3s d3l 5G ni de 4 o 10", "LA GRIPE no es del 5G ni de 4 o 10"),
    ],
)
def test_a_disguise_comes_off(text, plain):
    assert unmask(text) == plain


@pytest.mark.parametrize(
    "text",
    [
        "5G, H1N1, covid19, 11M, mp3, 100km y 3dias",
        "1.400 € | ação, señor",
        "ana@lupa.example",
        "la línea L4 y la vitamina D3",
        "A y B o C, la O.N.U.",
        "2*3*4, a * b, ~5 o ~6, mi_foto_1",
    ],
)
def test_what_is_no_disguise_stays(text):
    assert unmask(text) == text


@given(st.text())
def test_the_result_is_one_line(text):
    assert len(unmask(text).splitlines()) <= 1
