"""Which languages are read: the share of words that a search finds in clean print."""

from PIL import Image, ImageDraw

from benchmarks.harness import (
    COUNT,
    sized,
)
from benchmarks.text.cases import font_named
from goed_desktop.library.written.phrase import Phrase, searchable
from goed_desktop.vision.ocr.networks import Networks
from goed_desktop.vision.ocr.reader import read

SAMPLES = {
    "Sans": {
        "French": "reçu déjeuner hôtel fenêtre œufs Noël août garçon",
        "German": "Straße Gebühr Käse Öffnungszeiten Übergang Brötchen grün süß",
        "Spanish, Portuguese": "mañana jamón pingüino año coração pão você avô",
        "Nordic": "smörgås blåbær køkken päivää þjóð maður öl får",
        "Polish, Czech": "żurek Łódź książka część příjem děkuji účet kůň",
        "Hungarian, Romanian": "köszönöm fűszer idő ár mulțumesc știință până țară",
        "Turkish": "teşekkür ışık İstanbul öğrenci çay dağ fiş ödeme",
        "Vietnamese": "hóa đơn tiếng Việt phở đường cảm nước",
        "Greek": "απόδειξη σύνολο καφές οδός Αθήνα ψωμί ΕΞΟΔΟΣ ΦΑΡΜΑΚΕΙΟ",
        "Russian": "чек итого кофе улица Москва хлеб ВЫХОД АПТЕКА",
    },
    "SansCJK": {
        "Chinese": "发票 合计 咖啡 超市 火车站 人民币 欢迎光临 营业时间",
        "Traditional Chinese": "發票 合計 臺灣 捷運 火車站 醫院 歡迎光臨 營業時間",
        "Japanese": "領収書 東京駅 ありがとう コーヒー お弁当 消費税 切符 ラーメン",
        "Korean": "영수증 합계 커피 서울 기차역 감사합니다 출구 약국",
    },
    "SansArabic": {"Arabic": "فاتورة مجموع قهوة شارع محطة شكرا خروج صيدلية"},
    "SansHebrew": {"Hebrew": "קבלה סכום קפה רחוב תחנה תודה יציאה לחם"},
    "SansDevanagari": {"Hindi": "रसीद कुल चाय सड़क स्टेशन धन्यवाद निकास दवा"},
    "SansThai": {"Thai": "ใบเสร็จ รวม กาแฟ ถนน สถานี ขอบคุณ ทางออก ยา"},
}

PRINTS = (rf"German +{COUNT} of",)


def main(options):
    networks, path = Networks(), options.scratch / "sample.png"
    samples = [(face, *each) for face, some in SAMPLES.items() for each in some.items()]
    for face, language, sample in sized(samples, samples[1:2]):
        name = f"Noto{face}-Regular.{'ttc' if 'CJK' in face else 'ttf'}"
        words, found = sample.split(), []
        text = "\n".join(" ".join(words[at : at + 2]) for at in range(0, len(words), 2))
        for size in sized((18, 28, 48), (28,)):
            image, font = Image.new("RGB", (900, 600), "white"), font_named(name, size)
            ImageDraw.Draw(image).text((60, 60), text, "black", font, spacing=size / 2)
            image.save(path)
            was_read = searchable(line.text for line in read(path, networks))
            found += [Phrase(word).is_in(was_read) for word in words]
        print(f"{language:22}{sum(found):3} of {len(found)}")
