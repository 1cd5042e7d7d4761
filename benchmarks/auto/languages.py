"""Words alone on `scenes`, with the reporting topics' names in four languages."""

import numpy as np

from benchmarks.data import sets
from benchmarks.data.sets import REPORTING, TUNING
from benchmarks.harness import (
    sized,
)
from goed_desktop.evaluation.metrics import average_precision
from goed_desktop.search.query.query import Query
from goed_desktop.search.search import Search

TRANSLATIONS = {
    "German": "Sessel, Tasche, Bar, Korb, Bett, Fahrrad, Jalousie, Bücherregal, Schachtel, "
    "Kronleuchter, Uhr, Säule, Theke, Sofakissen, Geschirrspüler, Erdboden, Zaun, Kamin, Blume, "
    "Hügel, Haus, Mikrowelle, Monitor, Berg, Palme, Kopfkissen, Spielzeug, Plakat, Heizkörper, "
    "Kühlschrank, Felsen, Sand, Meer, Regal, Wolkenkratzer, Treppe, Stufe, Herd, Drehstuhl, "
    "Toilette, Firmenschild, Mülleimer, Lastwagen, Vase, Wasser",
    "Spanish": "sillón, bolsa, bar, cesta, cama, bicicleta, persiana, librería, caja, "
    "lámpara de araña, reloj, columna, mostrador, cojín, lavavajillas, tierra, valla, chimenea, "
    "flor, colina, casa, microondas, monitor, montaña, palmera, almohada, juguete, póster, "
    "radiador, frigorífico, roca, arena, mar, estante, rascacielos, escaleras, escalón, estufa, "
    "silla giratoria, inodoro, rótulo comercial, cubo de basura, camión, jarrón, agua",
    "Chinese": "扶手椅, 包, 吧台, 篮子, 床, 自行车, 百叶窗, 书柜, 盒子, 吊灯, 时钟, 柱子, 柜台, "
    "靠垫, 洗碗机, 土地, 栅栏, 壁炉, 花, 小山, 房子, 微波炉, 显示器, 山, 棕榈树, 枕头, 玩具, "
    "海报, 暖气片, 冰箱, 岩石, 沙子, 大海, 架子, 摩天大楼, 楼梯, 台阶, 炉灶, 转椅, 马桶, 招牌, "
    "垃圾桶, 卡车, 花瓶, 水",
}
"""Model-translated, in the topics' alphabetical order."""


def languages(options):
    corpus, reporting = sets.scenes(options.data, REPORTING)
    corpus = corpus.unlabelled()
    tuning = sets.scenes(options.data, TUNING)[1].topics

    def measured(texts, topics):
        outcomes = [Search(corpus, Query(text=text)).outcome() for text in texts]
        pairs = zip(outcomes, topics, strict=True)
        return [average_precision(np.isin(o.order, rows)) for o, rows in pairs]

    names, topics = zip(*sorted(reporting.topics.items()), strict=True)
    english = measured(names, topics)
    columns = {"English, all 90 topics": english + measured(tuning, tuning.values())}
    columns["English"] = english
    columns |= {
        name: measured(t.split(", ")[: sized(None, len(topics))], topics)
        for name, t in list(TRANSLATIONS.items())[: sized(None, 1)]
    }
    yield "no marks", *columns
    yield "mAP", *(f"{np.mean(each):.3f}" for each in columns.values())
