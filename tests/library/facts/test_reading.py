import random
import sys

import pillow_heif
import pytest
from PIL import PngImagePlugin

from goed_desktop.library.facts.reader import read_facts
from goed_desktop.media.metadata.embedded import embedded_facts
from goed_desktop.media.metadata.fields import DateSource, Facts, Location
from tests.described import KYOTO, LISBON, SEATTLE, add_iptc, photo, seconds, tags, takeout, xmp
from tests.library.files import encoded, quarters
from tests.pictures import NO_POOL, picture, save


def facts_of(path, **sidecars):
    paths = [path.with_name(f"{path.name}.{suffix}") for suffix in sidecars]
    for sidecar, data in zip(paths, sidecars.values(), strict=True):
        sidecar.write_bytes(data)
    return read_facts(path.name, embedded_facts(path), paths)


def when(facts):
    [date] = facts.dates
    return date.source, date.seconds


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "avif", "heic", "tif"])
def test_every_format_gives_up_its_facts(tmp_path, suffix):
    path, packet = tmp_path / f"写真 é.{suffix}", xmp(dc_subject=["Regatta"], xmp_Rating=4)
    options = {
        "exif": tags("1962:06:30 10:00:00", SEATTLE, {700: packet} if suffix == "tif" else {})
    }
    if suffix == "heic":
        pillow_heif.from_pillow(picture("boats", 0)).save(
            path, xmp=packet, enc_params=NO_POOL, **options
        )
    elif suffix == "png":
        options["pnginfo"] = PngImagePlugin.PngInfo()
        options["pnginfo"].add_itxt("XML:com.adobe.xmp", packet.decode())
        save(path, **options)
    else:
        save(path, xmp=packet, **options)
    facts = facts_of(path)
    assert when(facts) == (DateSource.CAMERA, seconds("1962-06-30 10:00"))
    assert facts.position == pytest.approx(SEATTLE)
    assert (facts.keywords, facts.rating) == (("Regatta",), 4)


@pytest.mark.parametrize("compressed", [False, True])
def test_jpeg_xl_gives_up_its_facts(tmp_path, compressed):
    exif, packet = tags("1962:06:30 10:00:00", SEATTLE), xmp(dc_subject=["Regatta"])
    data = encoded(quarters(), "JXL", exif=exif, xmp=packet, compress_metadata=compressed)
    assert (b"brob" in data) == compressed
    (path := tmp_path / "a.jxl").write_bytes(data)
    facts = facts_of(path)
    assert when(facts) == (DateSource.CAMERA, seconds("1962-06-30 10:00"))
    assert (facts.position, facts.keywords) == (pytest.approx(SEATTLE), ("Regatta",))


def test_each_source_of_a_date_yields_to_those_before_it(tmp_path):
    sources = {
        DateSource.SIDECAR: {"xmp": xmp(exif_DateTimeOriginal="2001-01-01T10:00:00+09:00")},
        DateSource.TAKEOUT: {"json": takeout("2002-01-01 10:00")},
        DateSource.CAMERA: {"taken": "2003:01:01 10:00:00"},
        DateSource.DESCRIPTION: {"packet": xmp(photoshop_DateCreated="2004-01-01T10:00")},
        DateSource.DIGITISED: {"photo": {0x9004: "2005:01:01 10:00:00"}},
        DateSource.GPS: {"gps": {29: "2006:01:01", 7: (10, 0, 0)}},
        DateSource.NAME: {"name": "IMG_20070101_100000.jpg"},
        DateSource.SAVED: {"main": {306: "2008:01:01 10:00:00"}},
    }
    for year, source in enumerate(list(sources), 2001):
        said = {key: value for each in sources.values() for key, value in each.items()}
        sidecars = {suffix: said.pop(suffix) for suffix in ("xmp", "json") if suffix in said}
        path, packet = tmp_path / said.pop("name", "a.jpg"), said.pop("packet", b"")
        save(path, exif=tags(at=LISBON, **said), xmp=packet)
        assert when(facts_of(path, **sidecars)) == (source, seconds(f"{year}-01-01 10:00"))
        del sources[source]


def test_a_sidecar_that_repeats_the_camera_corrects_nothing(tmp_path):
    path = photo(tmp_path / "a.jpg", "2019:07:14 23:30:00")
    repeated = xmp(exif_DateTimeOriginal="2019:07:14 23:30:00.000", xmp_ModifyDate="2024-01-01")
    for sidecar in ({"xmp": repeated}, {"json": takeout("2019-07-15 06:30")}):
        assert when(facts_of(path, **sidecar)) == (DateSource.CAMERA, seconds("2019-07-14 23:30"))
    both = xmp(exif_DateTimeOriginal="2019-07-14T23:30:00", photoshop_DateCreated="1954-08")
    assert when(facts_of(path, xmp=both)) == (DateSource.SIDECAR, seconds("1954-08-01"))


def test_universal_times_become_the_time_at_the_scene(tmp_path):
    path = save(tmp_path / "a.jpg", exif=tags(at=KYOTO, gps={29: "2014:09:20", 7: (22, 0, 0)}))
    assert when(facts_of(path))[1] == seconds("2014-09-21 07:00")
    evening = facts_of(photo(tmp_path / "b.jpg"), json=takeout("2016-08-10 03:00", SEATTLE))
    assert when(evening)[1] == seconds("2016-08-09 20:00")


def test_a_name_beats_the_time_of_uploading(tmp_path):
    uploaded = takeout("2024-02-02 12:00", uploaded="2024-02-02 12:00")
    facts = facts_of(photo(tmp_path / "IMG-20190714-WA0003.jpg"), json=uploaded)
    assert when(facts) == (DateSource.NAME, seconds("2019-07-14"))


@pytest.mark.parametrize(
    "taken", ["0000:00:00 00:00:00", "    :  :     :  :  ", "1970:01:01 0:0:0"]
)
def test_a_clock_that_was_never_set_gives_no_date(tmp_path, taken):
    assert facts_of(photo(tmp_path / "a.jpg", taken, (0, 0))) == Facts()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("IMG_20190714_101112.jpg", "2019-07-14 10:11:12"),
        ("IMG20190714101112.jpg", "2019-07-14 10:11:12"),
        ("20190714_101112(0).jpg", "2019-07-14 10:11:12"),
        ("IMG-20190714-WA0003.jpg", "2019-07-14"),
        ("WP_20140101_001.jpg", "2014-01-01"),
        ("KakaoTalk_20190714_101112345.jpg", "2019-07-14 10:11:12"),
        ("signal-2021-03-04-101112.jpg", "2021-03-04 10:11:12"),
        ("photo_7@04-03-2021_10-11-12.jpg", "2021-03-04 10:11:12"),
        ("Screenshot_2021-03-04-10-11-12-345_com.app.png", "2021-03-04 10:11:12"),
        ("Screenshot 2021-03-04 at 1.11.12\u202fPM.png", "2021-03-04 13:11:12"),
        ("Bildschirmfoto 2021-03-04 um 10.11.12.png", "2021-03-04 10:11:12"),
        ("Oma 24.12.1965.tif", "1965-12-24"),
        ("2021年3月4日.jpg", "2021-03-04"),
        ("PXL_20210304_101112345.MP.jpg", "2021-03-04 19:11:12"),
        ("FB_IMG_1563105600000.jpg", "2019-07-14 21:00"),
        *((name, None) for name in ("order_20481234.jpg", "invoice 20190714.png", "DSC01234.jpg")),
        *((name, None) for name in ("IMG_20190231.jpg", "20990101.jpg", "03-04-2021.jpg")),
        *((name, None) for name in ("3fa920190714bc1.jpg", "201907141_n.jpg", "1920x1080.png")),
    ],
)
def test_dates_in_names(name, expected):
    dates = read_facts(name, Facts(position=KYOTO)).dates
    assert [date.seconds for date in dates] == ([seconds(expected)] if expected else [])


def test_words_from_iptc_and_windows(tmp_path):
    explorer = {0x9C9E: "Oma;Straße\0".encode("utf-16-le"), 0x9C9B: "Tea\0".encode("utf-16-le")}
    path = save(tmp_path / "a.jpg", exif=tags(main={270: "OLYMPUS DIGITAL CAMERA  ", **explorer}))
    add_iptc(path, (25, "Frühstück".encode("cp1252")), (25, "京都".encode()), (90, b"Graz"))
    facts = facts_of(path)
    assert facts.keywords == ("Frühstück", "京都", "Oma", "Straße")
    assert (facts.title, facts.caption, facts.location) == ("Tea", "", Location(town="Graz"))


def test_people_keywords_and_places_in_each_form_of_xmp(tmp_path):
    faces = (
        '<mwg:Regions rdf:parseType="Resource"><mwg:RegionList><rdf:Bag>'
        '<rdf:li><rdf:Description mwg:Name="Anna" mwg:Type="Face"/></rdf:li>'
        '<rdf:li rdf:parseType="Resource"><mwg:Name>Bo</mwg:Name></rdf:li>'
        "</rdf:Bag></mwg:RegionList></mwg:Regions>"
        '<MP:RegionInfo rdf:parseType="Resource"><MPRI:Regions><rdf:Bag>'
        '<rdf:li MPReg:PersonDisplayName="Cy"/></rdf:Bag></MPRI:Regions></MP:RegionInfo>'
    )
    packet = xmp(
        faces,
        'exif:GPSLatitude="38,42.834N" exif:GPSLongitude="9,8,21.84W" xmp:Rating="-1"',
        ext_PersonInImage=["anna", "Di"],
        dc_subject=["AC/DC", "darktable", "exported"],
        lr_hierarchicalSubject=["Animals|Dog", "darktable|exported"],
        digiKam_TagsList=["AC/DC"],
    )
    for data in (
        packet,
        b"\xef\xbb\xbf" + packet,
        b"\r\n" + packet,
        packet.decode().encode("utf-16"),
    ):
        facts = facts_of(photo(tmp_path / "a.jpg"), xmp=data)
        assert facts.people == ("Anna", "Bo", "Cy", "Di")
        assert facts.keywords == ("AC/DC", "Animals", "Dog")
        assert (facts.position, facts.rating) == (pytest.approx(LISBON), -1)


def test_a_sidecar_overrides_texts_and_adds_to_lists(tmp_path):
    path = photo(tmp_path / "a.jpg", dc_description="Old", dc_subject=["one"], xmp_Rating=5)
    facts = facts_of(
        path,
        xmp=xmp(dc_subject=["two"], xmp_Rating=0),
        json=takeout("2016-08-09", description="New", people=[{"name": "Anna"}, 7]),
    )
    assert (facts.caption, facts.keywords, facts.rating) == ("New", ("two", "one"), 0)
    assert facts.people == ("Anna",)


BAD_SIDECARS = {
    "empty": lambda: b"",
    "binary": lambda: random.Random(0).randbytes(5000),
    "cut short": lambda: xmp(dc_subject=["lost"])[:-30],
    "huge": lambda: xmp(dc_description="a" * (17 << 20)),
    "deep XML": lambda: xmp("<dc:a>" * 50_000 + "</dc:a>" * 50_000),
    "entities": lambda: b'<!DOCTYPE x [<!ENTITY a "b">]>' + xmp("<dc:title>&a;</dc:title>"),
    "unknown encoding": lambda: b'<?xml version="1.0" encoding="nonesuch"?><a/>',
    "deep JSON": lambda: b"[" * 500_000,
    "wrong types": lambda: b'{"photoTakenTime": [], "geoData": "x", "people": 1, "description": 2}',
    "wild numbers": lambda: (
        b'{"photoTakenTime": {"timestamp": 1e99}, "geoData": {"latitude": NaN}}'
    ),
    "another tool's": lambda: b'{"description": "An album"}',
}


@pytest.mark.parametrize("kind", BAD_SIDECARS)
def test_a_bad_sidecar_costs_only_its_own_facts(tmp_path, kind):
    path, data = (
        photo(tmp_path / "a.jpg", "2019:07:14 10:00:00", dc_title="Kept"),
        BAD_SIDECARS[kind](),
    )
    assert facts_of(path, xmp=data, json=data) == facts_of(path)
    assert facts_of(path).title == "Kept"


def test_facts_behind_a_large_block_and_before_damage_are_read(tmp_path):
    path = photo(tmp_path / "a.jpg", "2019:07:14 10:00:00", dc_title="Kept")
    data, whole = path.read_bytes(), facts_of(path)
    path.write_bytes(data[:2] + (b"\xff\xe9\xff\xff" + bytes(0xFFFD)) * 5 + data[2:])
    assert facts_of(path) == whole
    path.write_bytes(data[: data.index(b"\xff\xdb") + 9])
    assert facts_of(path) == whole


def test_random_damage_never_raises_or_prints(tmp_path, capfd):
    path = photo(tmp_path / "a.jpg", "2019:07:14 10:00:00", LISBON, dc_subject=["a"])
    data, rng, dated = add_iptc(path, (55, b"19990101")).read_bytes(), random.Random(1), 0
    for _ in range(300):
        damaged = bytearray(data)
        for _ in range(4):
            damaged[rng.randrange(3, 1300)] = rng.randrange(256)
        path.write_bytes(damaged)
        dated += bool(facts_of(path).dates)
    assert dated > 250
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_name_that_is_not_text(tmp_path):
    assert facts_of(photo(tmp_path / "\udcff http:.jpg", dc_title="Kept")).title == "Kept"


@pytest.mark.parametrize(("written", "caption"), [(b"", ""), (b"Our old boat", "Our old boat")])
def test_a_comment_that_pillow_saved_again_is_no_list_of_numbers(tmp_path, written, caption):
    exif = tags(photo={0x9286: b"ASCII\0\0\0" + written.ljust(64, b"\0")})
    assert facts_of(save(tmp_path / "a.jpg", exif=exif)).caption == caption


def test_only_faces_are_people(tmp_path):
    regions = (
        '<mwg:Regions rdf:parseType="Resource"><mwg:RegionList><rdf:Bag>'
        '<rdf:li><rdf:Description mwg:Name="Rex" mwg:Type="Pet"/></rdf:li>'
        '<rdf:li mwg:Name="Anna" mwg:Type="Face"/><rdf:li mwg:Name="Centre" mwg:Type="Focus"/>'
        '<rdf:li rdf:parseType="Resource"><mwg:Name>4711</mwg:Name><mwg:Type>BarCode</mwg:Type>'
        "</rdf:li></rdf:Bag></mwg:RegionList></mwg:Regions>"
    )
    facts = facts_of(photo(tmp_path / "a.jpg"), xmp=xmp(regions))
    assert (facts.people, facts.keywords) == (("Anna",), ("Rex",))
